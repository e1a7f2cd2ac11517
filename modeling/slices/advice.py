"""What a researcher can do about a weak slice."""

from annotation.messages import Message
from modeling.runs.results import RunClass

_LABELS_FIRST = Message(
    "Read these errors first: the labels may be what is wrong. If so, correct them, "
    "and settle the point in the guidelines."
)
_ORIGIN = Message(
    "Check whether these were collected or labelled differently from the rest. "
    "If their labels are right, label more from the same place and retrain."
)
_BY_KIND = {
    "annotator": _LABELS_FIRST,
    "disagreement": _LABELS_FIRST,
    "source": _ORIGIN,
    "column": _ORIGIN,
    "thread": Message(
        "Read the thread: it may have a topic or a jargon of its own. Label similar threads, then retrain."
    ),
    "author": Message(
        "Read this author's posts for a habit that misleads the model, and label posts that share it."
    ),
}
_AUTHORS = Message(
    "Open a few cases side by side. One name may cover several people, or one person several names or styles."
)
_FOR_PAIRS = {
    "author": _AUTHORS,
    "reference-author": _AUTHORS,
    "references": Message("Trust answers less at this number of references, and gather more where you can."),
    "length": Message("Trust answers less at this length. Try another min_length, and compare the two runs."),
}


def advice_for(kind: str, pairs: bool, missed: RunClass | None, flagged: RunClass | None) -> Message:
    if found := (pairs and _FOR_PAIRS.get(kind)) or _BY_KIND.get(kind):
        return found
    if pairs:
        return Message(
            "Open a few cases side by side, to see whether a topic is being taken for a style. "
            "Import more authors who write like this, then retrain."
        )
    if missed:
        return Message(
            "If the labels are right, find and label more like these that are “%(label)s”, then retrain.",
            {"label": missed.label.name},
        )
    if flagged:
        return Message(
            "If the labels are right, find and label more like these that are not “%(label)s”, then retrain.",
            {"label": flagged.label.name},
        )
    return Message("If the labels are right, label more like these, then retrain or compare other methods.")
