"""How much can be scored at once. Apart from `scoring`, which is slow to import."""

from annotation.messages import Refusal

MAX_TEXTS = 1000
MAX_CHARACTERS = 1_000_000
MAX_SENTENCES = 20_000
# Room for that many characters, each escaped as a pair of surrogates.
MAX_REQUEST_MEGABYTES = 16


def require_scorable(texts: int, characters: int) -> None:
    if texts > MAX_TEXTS:
        raise Refusal("At most %(limit)s texts can be scored at once.", limit=MAX_TEXTS)
    if characters > MAX_CHARACTERS:
        raise Refusal("At most %(limit)s characters can be scored at once.", limit=MAX_CHARACTERS)


def require_few_sentences(sentences: int) -> None:
    if sentences > MAX_SENTENCES:
        raise Refusal("At most %(limit)s sentences can be scored at once.", limit=MAX_SENTENCES)
