from modeling.methods.method import Method

METHODS: tuple[Method, ...] = ()
