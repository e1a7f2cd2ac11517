"""The words that the filters count: section 3.3 of Deng, Otsuka and Ito (2013)."""

import numpy as np

from modeling.text.analysis import Text


def content_keys(text: Text) -> np.ndarray:
    """The keys of the content words, sorted, each once."""
    if __name__ not in text.findings:
        keys = np.fromiter({word.content_key for word in text.words} - {0}, np.uint64)
        keys.sort()
        text.findings[__name__] = keys
    return text.findings[__name__]
