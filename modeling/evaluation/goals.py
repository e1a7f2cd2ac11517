"""What one label's threshold should achieve. Cheap to import."""

from dataclasses import dataclass

from annotation.messages import Message, Refusal

KINDS = ("f", "precision", "recall", "budget")
PER = 1000


@dataclass(frozen=True)
class Goal:
    kind: str = "f"
    target: float = 1
    """The F measure's β, the least precision or recall, or the most flags in `PER` items."""
    share: float | None = None
    """Of the label, among the items that the model will meet. None: as among the labelled ones."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise Refusal("The goal is one of: %(kinds)s.", kinds=", ".join(KINDS))
        if self.kind == "f" and not 0.1 <= self.target <= 10:
            raise Refusal("Give a β from 0.1 to 10.")
        if self.kind in ("precision", "recall") and not 0 < self.target <= 1:
            raise Refusal("Give a precision or recall above 0 and at most 1.")
        if self.kind == "budget" and not 0 < self.target <= PER:
            raise Refusal("Give a review budget above 0 and at most 1,000.")
        if self.share is not None and not 1e-6 <= self.share <= 1 - 1e-6:
            raise Refusal("Give a share between 0.0001%% and 99.9999%%, or none.")

    def missed_by(self, value: float) -> bool:
        return self.kind != "f" and (value > self.target if self.kind == "budget" else value < self.target)

    @property
    def percent(self) -> str:
        """The share, as the form takes it."""
        return f"{100 * self.share:.10g}" if self.share else ""

    @property
    def beta(self) -> float:
        """Of the F measure that is quoted."""
        return self.target if self.kind == "f" else 1

    @property
    def f_name(self) -> str:
        return f"F{self.beta:g}"

    @property
    def words(self) -> Message:
        values = {"target": f"{self.target:g}"}
        return {
            "f": Message("the best F%(target)s", values),
            "precision": Message("a precision of at least %(target)s", values),
            "recall": Message("a recall of at least %(target)s", values),
            "budget": Message("at most %(target)s flags per 1,000", values),
        }[self.kind]
