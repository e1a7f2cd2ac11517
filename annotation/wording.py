"""Puts a stored or raised message into the reader's language."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext

from annotation.messages import Message


def say(message: Message | Mapping[str, Any]) -> str:
    """Takes a message, or what its `to_json` gave."""
    if not isinstance(message, Message):
        message = Message(**message)
    return gettext(message.template) % message.values
