"""How long a draft can be. Apart from `drafts`, which is slow to import."""

from annotation.messages import Refusal

MAX_CHARACTERS = 20_000


def require_checkable(draft: str) -> None:
    if len(draft) > MAX_CHARACTERS:
        raise Refusal(
            "A draft can have at most %(limit)s characters. Check it in parts.", limit=f"{MAX_CHARACTERS:,}"
        )
