from annotation.messages import Message
from modeling.methods.method import Method
from modeling.methods.parameters import Parameter

_LIMITS = (
    Parameter("min_length", Message("The fewest characters in a text."), 300, 1, 100_000),
    Parameter("min_texts", Message("An author with fewer texts is left out."), 10, 2, 100),
    Parameter("max_texts", Message("The most texts used of one author."), 20, 2, 100),
    Parameter("join", Message("Join an author's short posts up to the fewest characters."), True),
)
_FORESTS = {
    "r-dif": ("RDif", Message("A random forest on the difference between the two sides' habits.")),
    "r-sum": ("RSum", Message("A random forest on the sum of the two sides' habits.")),
    "r-con": ("RCon", Message("A random forest on the two sides' habits, end to end.")),
    "b-dif": ("BDif", Message("r-dif with a tuned threshold: the best model of the thesis.")),
    "b-sum": ("BSum", Message("r-sum with a tuned threshold.")),
    "b-con": ("BCon", Message("r-con with a tuned threshold.")),
}
_FOREST_PARAMETERS = (
    Parameter("tf_idf", Message("Give more weight to habits that few authors have."), False),
    Parameter("trees", Message("The number of trees in the forest."), 100, 1, 1000),
)

METHODS = (
    Method(
        "auto",
        "modeling.methods.verification.cohort.Cohort",
        Message("Recommended. Sets the two sides' likeness against their likeness to other authors."),
        (
            Parameter("style_only", Message("Mask content words, so that the topic cannot decide."), False),
            *_LIMITS,
        ),
        item_kinds=("pair",),
    ),
    *(
        Method(
            name,
            f"modeling.methods.verification.forest.{estimator}",
            description,
            (*_FOREST_PARAMETERS, *_LIMITS),
            item_kinds=("pair",),
        )
        for name, (estimator, description) in _FORESTS.items()
    ),
)
