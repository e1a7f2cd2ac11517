"""The categories of the drop-in endpoints, and which labels stand for them."""

from collections.abc import Mapping, Sequence

from annotation.models import Label

OPENAI = (
    *("harassment", "harassment/threatening", "hate", "hate/threatening", "illicit", "illicit/violent"),
    *("self-harm", "self-harm/instructions", "self-harm/intent", "sexual", "sexual/minors"),
    *("violence", "violence/graphic"),
)
PERSPECTIVE = (
    *("TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK", "INSULT", "PROFANITY", "THREAT"),
    *("SEXUALLY_EXPLICIT", "FLIRTATION", "SPAM"),
)
CATEGORIES = (*OPENAI, *PERSPECTIVE)
# Only where a label's key means what the category means.
SYNONYMS = {
    "harassment": ("harassment", "slander"),
    "hate": ("hate",),
    "sexual": ("sexual",),
    "violence": ("violent", "violence"),
    "INSULT": ("insult", "slander"),
    "PROFANITY": ("profanity",),
    "THREAT": ("threat",),
    "SEXUALLY_EXPLICIT": ("sexual",),
    "SPAM": ("spam",),
}


def mapping(
    chosen: Mapping[str, list[int]], labels: Sequence[Label], held: Sequence[Label]
) -> dict[str, list[Label]]:
    """Every category's labels. Unless others are chosen, TOXICITY is whatever the project holds."""

    def of(category: str) -> list[Label]:
        if category in chosen:
            return [label for label in labels if label.id in chosen[category]]
        if category == "TOXICITY":
            return list(held)
        return [label for label in labels if label.key.lower() in SYNONYMS.get(category, ())]

    return {category: of(category) for category in CATEGORIES}
