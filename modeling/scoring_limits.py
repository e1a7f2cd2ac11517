"""How much can be scored at once. Apart from `scoring`, which is slow to import."""

MAX_TEXTS = 1000
MAX_CHARACTERS = 1_000_000
"""Of all the texts of one request together, or of one line given to `miwake score`."""
