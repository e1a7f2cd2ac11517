"""What a sarcasm pattern is, and the built-in ones."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

Place = Literal["before", "target", "after"]


@dataclass(frozen=True)
class Passage:
    """One sentence with its neighbours."""

    text: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Pattern:
    name: str
    kind: str
    form: str
    """What the sentence must hold, in the language of `forms`."""
    negative: Place | None = None
    """The sentence that must hold a negative expression. In the target, it must depend on the form."""
    printed: str = ""
    """The form as the paper's table has it."""
    example: Passage | None = None

    @property
    def wording(self) -> str:
        """The form for people to read: 〜でしょうか."""
        return self.printed or self.form

    @property
    def readable(self) -> str:
        """With its condition: `Neg + 〜でしょうか`, or `Neg → 〜でしょうか` across two sentences."""
        layouts = {"before": "Neg → {}", "target": "Neg + {}", "after": "{} → Neg", None: "{}"}
        return layouts[self.negative].format(self.wording)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Pattern":
        example = fields.get("example")
        return cls(**{**fields, "example": Passage(**example) if example else None})


def built_in_patterns() -> list[Pattern]:
    """Table 3 of Isono, Matsuyoshi and Fukumoto, in matching order."""
    return list(_table())


@cache
def _table() -> tuple[Pattern, ...]:
    table = tomllib.loads(files("modeling.text.sarcasm").joinpath("table.toml").read_text(encoding="utf-8"))
    return tuple(Pattern.from_json({"name": name, **fields}) for name, fields in table.items())
