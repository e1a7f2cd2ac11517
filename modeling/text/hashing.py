"""A word's 64-bit key, the same in every process and on every machine."""

_MIX = 0xC6A4A7935BD1E995
_MASK = 2**64 - 1


def word_key(word: str) -> int:
    """MurmurHash64A with seed 1, which is how spaCy keys GiNZA's vectors.

    spaCy has it too, but importing spaCy costs more time and memory than the vectors themselves.
    """
    data = word.encode()
    whole = len(data) - len(data) % 8
    key = 1 ^ (len(data) * _MIX & _MASK)
    for start in range(0, whole, 8):
        block = int.from_bytes(data[start : start + 8], "little") * _MIX & _MASK
        key = (key ^ ((block ^ block >> 47) * _MIX & _MASK)) * _MIX & _MASK
    if whole < len(data):
        key = (key ^ int.from_bytes(data[whole:], "little")) * _MIX & _MASK
    key = (key ^ key >> 47) * _MIX & _MASK
    return key ^ key >> 47
