"""The methods on offer. This module is cheap to import: a method's code loads when it is first built."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from annotation.messages import Message, Refusal
from modeling.methods.parameters import Parameter, Value

if TYPE_CHECKING:
    from modeling.methods.classifier import Classifier

DEFAULT = "auto"
SEED = Parameter(
    "seed", Message("Decides the folds. The same labels and seed give the same figures."), 0, 0, 999_999
)


@dataclass(frozen=True)
class Method:
    name: str
    estimator: str
    """The dotted path of its class, which takes the parameters as keywords."""
    description: Message
    own_parameters: tuple[Parameter, ...] = ()
    item_kinds: tuple[str, ...] = ("post", "sentence")
    reads_rules: bool = False
    """Its class also takes `rules`: a project's lexicon and patterns, from `cues.write_rules`."""
    fixed_answers: tuple[str, ...] = ()
    """The keys that it answers, if it learns nothing from labels."""

    @property
    def learns(self) -> bool:
        return not self.fixed_answers

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.own_parameters, SEED)

    def settle(self, given: Mapping[str, Any]) -> dict[str, Value]:
        """A checked value for every parameter: the given one, or the default."""
        names = [parameter.name for parameter in self.parameters]
        for name in given.keys() - set(names):
            raise Refusal(
                "The method %(method)s has no parameter “%(name)s”. It takes: %(names)s.",
                method=self.name,
                name=name,
                names=", ".join(names),
            )
        return {each.name: each.read(given.get(each.name, each.default)) for each in self.parameters}

    def require_answers(self, label_keys: Collection[str]) -> None:
        for key in self.fixed_answers:
            if key not in label_keys:
                raise Refusal(
                    "The method %(method)s needs the label “%(label)s”. Restore it in the settings.",
                    method=self.name,
                    label=key,
                )

    def build(self, parameters: Mapping[str, Any] | None = None, rules: str = "") -> "Classifier":
        """Without `rules`, a method that reads them takes the starter lexicon and the built-in patterns."""
        extra = {"rules": rules} if self.reads_rules else {}
        return resolve_name(self.estimator)(**self.settle(parameters or {}), **extra)


_DIFFERENCE = Message("A word is listed if it is in this many more sentences with the label than without.")
_C = Message("How closely to fit the training labels.")


METHODS = (
    Method(
        "auto",
        "modeling.methods.auto.Auto",
        Message("Recommended. Uses linear, with settings that suit most projects."),
        item_kinds=("post",),
    ),
    Method(
        "auto",
        "modeling.methods.in_context.InContext",
        Message("Recommended. Uses linear, with pattern hits, polarity and the neighbouring sentences."),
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
