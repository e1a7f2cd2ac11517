from annotation.messages import Message
from modeling.methods.method import Method
from modeling.methods.parameters import Parameter

METHODS = (
    Method(
        "graham",
        "modeling.methods.bayes.filters.Graham",
        Message("Paul Graham's spam filter: the 15 most telling words decide."),
    ),
    Method(
        "robinson",
        "modeling.methods.bayes.filters.Robinson",
        Message("Gary Robinson's spam filter: every word counts, and rare ones count less."),
    ),
    Method(
        "cooccurrence",
        "modeling.methods.bayes.filters.Cooccurrence",
        Message(
            "A Bayesian filter on the pairs or triples of words that share a post. It needs many labels."
        ),
        (
            Parameter("words", Message("Words in a combination: 2 or 3."), 2, 2, 3),
            Parameter(
                "combine",
                Message("With bayes, every combination counts; with graham, the 15 most telling."),
                "bayes",
                choices=("bayes", "graham"),
            ),
        ),
    ),
)
