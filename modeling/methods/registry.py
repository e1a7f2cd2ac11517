"""The methods on offer. This module is cheap to import: a method's code loads when it is first built."""

from annotation.messages import Message, Refusal
from modeling.methods.attribution import offers as attribution
from modeling.methods.bayes import offers as bayes
from modeling.methods.method import Method
from modeling.methods.neural import offers as neural
from modeling.methods.parameters import Parameter
from modeling.methods.verification import offers as verification

DEFAULT = "auto"
_DIFFERENCE = Message("A word is listed if it is in this many more sentences with the label than without.")
_C = Message("How closely to fit the training labels.")
_ENCODER = Parameter(
    "encoder",
    Message(
        "Optional: a Hugging Face model's name or folder, to join the blend. Slow; needs the extra “neural”."
    ),
    "",
)


METHODS = (
    Method(
        "auto",
        "modeling.methods.auto.Auto",
        Message("Recommended. Blends several fast learners, and sets its own thresholds for rare labels."),
        (_ENCODER,),
        item_kinds=("post",),
    ),
    Method(
        "auto",
        "modeling.methods.in_context.InContext",
        Message(
            "Recommended. Blends several fast learners with pattern hits and the neighbouring sentences."
        ),
        (_ENCODER,),
        item_kinds=("sentence",),
        reads_rules=True,
    ),
    Method(
        "sarcasm-patterns",
        "modeling.methods.sarcasm_patterns.SarcasmPatterns",
        Message("Hints at sarcasm wherever one of the project's patterns matches. Needs no labels."),
        item_kinds=("sentence",),
        reads_rules=True,
        fixed_answers=("none", "sarcasm"),
    ),
    Method(
        "slander-svm",
        "modeling.methods.slander_svm.SlanderSvm",
        Message("An SVM on words, a lexicon drawn from the labels, and the polarity of three sentences."),
        (Parameter("c", _C, 0.1, 0.001, 10), Parameter("difference", _DIFFERENCE, 3, 1, 1000)),
        item_kinds=("sentence",),
        reads_rules=True,
    ),
    Method(
        "keywords",
        "modeling.methods.keywords.Keywords",
        Message("Flags a sentence that holds a keyword drawn from the labels: a baseline for the others."),
        (Parameter("difference", _DIFFERENCE, 2, 1, 1000),),
        item_kinds=("sentence",),
    ),
    Method(
        "linear",
        "modeling.methods.linear.Linear",
        Message("Logistic regression on character n-grams, word n-grams and word vectors."),
        (
            Parameter("c", _C, 0.5, 0.001, 1000),
            Parameter("vectors", Message("Weight of the word vectors; 0 leaves them out."), 1.5, 0, 10),
            Parameter("balanced", Message("Give rare labels as much weight as common ones."), True),
        ),
    ),
    Method(
        "naive-bayes",
        "modeling.methods.naive_bayes.NaiveBayes",
        Message("Naive Bayes on word counts: the quickest method, and a baseline for the others."),
        (Parameter("alpha", Message("Count added to every word, for smoothing."), 1.0, 0.001, 100),),
    ),
    *bayes.METHODS,
    *neural.METHODS,
    *verification.METHODS,
    *attribution.METHODS,
)


def methods_for(item_kind: str) -> list[Method]:
    return [method for method in METHODS if item_kind in method.item_kinds]


def find_method(name: str, item_kind: str = "post") -> Method:
    suited = {method.name: method for method in methods_for(item_kind)}
    if name not in suited:
        raise Refusal(
            "This project has no method “%(name)s”. Choose from: %(names)s.",
            name=name,
            names=", ".join(suited) or "—",
        )
    return suited[name]
