"""What the form, the API and the commands know about a method."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from annotation.messages import Message, Refusal
from modeling.methods.parameters import Parameter, Value

SEED = Parameter(
    "seed", Message("Decides the folds. The same labels and seed give the same figures."), 0, 0, 999_999
)


def missing_extra(modules: Collection[str]) -> Message | None:
    if all(map(find_spec, modules)):
        return None
    return Message(
        "It needs the extra “neural”: in Miwake's folder, "
        'run make neural or pip install ".[neural]", and restart.'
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

    needs: tuple[str, ...] = ()
    """The modules of the extra `neural` that it imports. Such a method is also slow."""

    @property
    def missing(self) -> Message | None:
        return missing_extra(self.needs)

    @property
    def learns(self) -> bool:
        return not self.fixed_answers

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.own_parameters, SEED)

    def settle(self, given: Mapping[str, Any]) -> dict[str, Value]:
        """A checked value for every parameter: the given one, or the default."""
        if missing := self.missing:
            raise Refusal(missing.template)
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

    def build(self, parameters: Mapping[str, Any] | None = None, rules: str = "") -> Any:
        """Without `rules`, a method that reads them takes the starter lexicon and the built-in patterns."""
        extra = {"rules": rules} if self.reads_rules else {}
        return resolve_name(self.estimator)(**self.settle(parameters or {}), **extra)
