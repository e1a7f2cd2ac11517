import re
from typing import Any

from django.core.management.base import OutputWrapper

# Control characters and changes of direction, but for the code that clears a progress line.
ACTIVE = re.compile(r"(?!\A\x1b\[K)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Terminal(OutputWrapper):
    """Keeps users' text from acting on the terminal. The escapes are JSON's, so JSON reads the same."""

    def write(self, msg: str = "", style_func: Any = None, ending: str | None = None) -> None:  # type: ignore[override]
        super().write(ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", msg), style_func, ending)
