"""The methods on offer. This module is cheap to import: a method's code loads when it is first built."""

from collections.abc import Mapping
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

    def build(self, parameters: Mapping[str, Any] | None = None) -> "Classifier":
        return resolve_name(self.estimator)(**self.settle(parameters or {}))


METHODS = (
    Method(
        "auto",
        "modeling.methods.auto.Auto",
        Message("Recommended. Uses linear, with settings that suit most projects."),
    ),
    Method(
        "linear",
        "modeling.methods.linear.Linear",
        Message("Logistic regression on character n-grams, word n-grams and word vectors."),
        (
            Parameter("c", Message("How closely to fit the training labels."), 0.5, 0.001, 1000),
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
