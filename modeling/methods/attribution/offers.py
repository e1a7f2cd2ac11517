from annotation.messages import Message
from modeling.methods.method import Method
from modeling.methods.parameters import Parameter

_PARAMETERS = (
    Parameter(
        "length",
        Message("Characters in each joined text. 0 takes 30,000, or fewer if the authors have too little."),
        0,
        0,
        100_000,
    ),
    Parameter("joinings", Message("How many ways to join the posts. The figures are their mean."), 5, 1, 10),
)

METHODS: tuple[Method, ...] = (
    Method(
        "auto",
        "modeling.methods.attribution.auto.Auto",
        Message("Recommended. Compares characters, words, grammar and punctuation, and suits short texts."),
        _PARAMETERS,
        item_kinds=("author",),
    ),
    Method(
        "weighted-features",
        "modeling.methods.attribution.weighted.WeightedFeatures",
        Message("Ten features of style, weighed by hill climbing. It needs long texts."),
        _PARAMETERS,
        item_kinds=("author",),
    ),
)
