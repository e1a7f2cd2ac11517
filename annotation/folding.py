import unicodedata


def fold(text: str) -> str:
    """The form in which names and searches are compared: whatever their width or letter case."""
    return unicodedata.normalize("NFKC", text).casefold()
