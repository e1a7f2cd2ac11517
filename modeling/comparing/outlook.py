"""What a learning curve says of further labelling."""

from collections.abc import Mapping
from typing import Any

from annotation.messages import Message

# A gain in macro F1 below this is not worth doubling the labels for.
SMALL_GAIN = 0.02


def outlook(curve: Mapping[str, Any]) -> Message:
    low, high = curve["gain_interval"]
    if high < SMALL_GAIN:
        return Message(
            "More labels of the same kind would help this method little. "
            "Correcting wrong labels, or another method, may help more."
        )
    if low > 0:
        return Message("More labels would probably help: the curve is still rising.")
    return Message("It is too early to tell whether more labels would help: the last change may be chance.")
