"""A method's setting, described once for the form, the API and `--set`."""

from dataclasses import dataclass
from typing import Any

from annotation.messages import Message, Refusal

Value = bool | int | float | str
MAX_TEXT_LENGTH = 500

_SWITCH = {
    "true": True,
    "on": True,
    "yes": True,
    "1": True,
    "false": False,
    "off": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Parameter:
    name: str
    description: Message
    default: Value
    """Also gives the type."""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    """For a string; with none, it is free text."""

    @property
    def type(self) -> str:
        """As JSON Schema names it."""
        return {bool: "boolean", int: "integer", float: "number", str: "string"}[type(self.default)]

    def read(self, given: Any) -> Value:
        """Takes a JSON value, or the same typed as text."""
        if self.type == "string":
            return self._string(str(given).strip())
        text = str(given).strip().lower()
        return self._switch(text) if self.type == "boolean" else self._number(text)

    def _string(self, text: str) -> str:
        if not self.choices and len(text) <= MAX_TEXT_LENGTH and text.isprintable():
            return text
        if text.lower() in self.choices:
            return text.lower()
        if self.choices:
            allowed = ", ".join(self.choices)
            raise Refusal(
                "The parameter %(name)s must be one of: %(choices)s.", name=self.name, choices=allowed
            )
        raise Refusal("The parameter %(name)s must be one short line.", name=self.name)

    def _switch(self, text: str) -> bool:
        if text not in _SWITCH:
            raise Refusal("The parameter %(name)s must be true or false.", name=self.name)
        return _SWITCH[text]

    def _number(self, text: str) -> float:
        assert self.minimum is not None and self.maximum is not None
        try:
            number = float(text)
        except ValueError:
            number = float("nan")
        if not self.minimum <= number <= self.maximum:
            raise Refusal(
                "The parameter %(name)s must be a number from %(minimum)s to %(maximum)s.",
                name=self.name,
                minimum=self.minimum,
                maximum=self.maximum,
            )
        if self.type == "integer" and not number.is_integer():
            raise Refusal("The parameter %(name)s must be a whole number.", name=self.name)
        return int(number) if self.type == "integer" else number
