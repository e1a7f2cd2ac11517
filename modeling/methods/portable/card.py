"""What a model file says of its model. Cheap to import."""

import re
from dataclasses import asdict, dataclass
from typing import Any, Self

from annotation.messages import Refusal

FORMAT = "miwake-model"
NAME = "card.json"
SUFFIX = ".miwake"
MAX_BYTES = 2**30
MAX_LABELS = 300
MAX_NAME = 100
_SMALLEST_THRESHOLD = 1e-100
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class CardLabel:
    key: str
    name_ja: str
    name_en: str
    harmful: bool
    threshold: float
    """As it was served. A text gets the label with the largest score ÷ threshold."""
    answers: list[str]
    """The model's own keys for it: several, if labels were merged after the run."""

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        return cls(
            _text(stored["key"]),
            _text(stored["name_ja"]),
            _text(stored["name_en"]),
            stored["harmful"] is True,
            _share(stored["threshold"], _SMALLEST_THRESHOLD),
            list(map(_text, stored["answers"])),
        )


@dataclass(frozen=True)
class Figures:
    """As measured where it was trained, at the run's own thresholds. Nobody else can check them."""

    macro_f1: float
    interval: list[float] | None
    baseline: float
    """The macro F1 of always giving the commonest label."""
    accuracy: float
    auc: float | None
    support: int
    classes: dict[str, dict[str, float]]
    """Precision, recall, F1 and support, by the model's own keys."""

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        interval, auc = stored["interval"], stored["auc"]
        return cls(
            macro_f1=_share(stored["macro_f1"]),
            interval=None if interval is None else [_share(interval[0]), _share(interval[1])],
            baseline=_share(stored["baseline"]),
            accuracy=_share(stored["accuracy"]),
            auc=None if auc is None else _share(auc),
            support=_count(stored["support"]),
            classes={
                _text(key): {name: _share(own[name]) for name in ("precision", "recall", "f1")}
                | {"support": _count(own["support"])}
                for key, own in _few(stored["classes"]).items()
            },
        )


@dataclass(frozen=True)
class Card:
    task: str
    item_kind: str
    """Either "post" or "sentence"."""
    method: str
    parameters: dict[str, Any]
    labels: list[CardLabel]
    figures: Figures | None
    versions: dict[str, str]
    project: str
    run: int
    trained: str
    """The date, as YYYY-MM-DD."""

    @property
    def answers(self) -> list[str]:
        return [key for label in self.labels for key in label.answers]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        """Anything amiss raises. The parameters are left to their method."""
        card = cls(
            **{name: _text(stored[name]) for name in ("task", "item_kind", "method", "project", "trained")},
            parameters=dict(_few(stored["parameters"])),
            labels=list(map(CardLabel.from_json, _few(stored["labels"]))),
            figures=None if stored["figures"] is None else Figures.from_json(stored["figures"]),
            versions={_text(name): _text(version) for name, version in _few(stored["versions"]).items()},
            run=_count(stored["run"]),
        )
        for keys in (card.answers, [label.key for label in card.labels]):
            if len(set(_few(keys))) < len(keys):
                raise ValueError("a label is named twice")
        if not all(label.answers for label in card.labels):
            raise ValueError("a label that is never given")
        return card


def require_portable(kind: str) -> None:
    """`kind` is one of `Method.item_kinds`."""
    if kind not in ("post", "sentence"):
        raise Refusal(
            "Models of authors do not travel: each holds a profile of how the project's people write, and "
            "its answers rest on that project's own authors. Move the posts instead, and train there."
        )


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("A model file can have at most %(limit)s MB.", limit=MAX_BYTES // 2**20)


def _text(value: Any) -> str:
    if not (isinstance(value, str) and value.strip() and len(value) <= MAX_NAME) or _UNSTORABLE.search(value):
        raise ValueError("not a name")
    return value


def _share(value: Any, least: float = 0) -> float:
    # A mean of ones can be rounded to just over 1.
    if not least <= value <= 1 + 1e-9:
        raise ValueError("not a share")
    return min(float(value), 1.0)


def _count(value: Any) -> int:
    if type(value) is not int or not 0 <= value < 2**31:
        raise ValueError("not a count")
    return value


def _few(values: Any) -> Any:
    if len(values) > MAX_LABELS:
        raise ValueError("too many")
    return values
