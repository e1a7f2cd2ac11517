"""Which phrase (文節) depends on which, from GiNZA's parser."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

_UNUSED = ["attribute_ruler", "ner", "morphologizer", "compound_splitter", "bunsetu_recognizer"]
_BATCH = 64
_REMEMBERED = 50_000

# A spaCy pipeline serves one thread at a time.
_parser_lock = threading.Lock()
_trees_lock = threading.Lock()
_trees: OrderedDict[bytes, "Tree"] = OrderedDict()


@dataclass(frozen=True, slots=True)
class Tree:
    """A phrase goes by the index of its main word."""

    phrases: tuple[int, ...]
    """The phrase that each word belongs to."""
    heads: tuple[int, ...]
    """The phrase that each word's phrase depends on. A root depends on itself."""


def parse(sentences: Sequence[Sequence[str]]) -> list[Tree]:
    """Takes the words of each sentence, as `morphemes` cuts them."""
    trees: list[Tree] = []
    for start in range(0, len(sentences), _BATCH):
        # Taken batch by batch, so that a short request does not wait for a long one.
        with _parser_lock:
            from spacy.tokens import Doc

            pipeline = _pipeline()
            # Outside a memory zone, the vocabulary would keep every word that it has seen.
            with pipeline.memory_zone():
                docs = [Doc(pipeline.vocab, list(words)) for words in sentences[start : start + _BATCH]]
                trees += map(_tree, pipeline.pipe(docs))
    return trees


def parse_once(sentences: Sequence[Sequence[str]]) -> list[Tree]:
    """`parse`, but for the sentences that were parsed lately. It remembers their digests, not their text."""
    keys = [hashlib.blake2b(ascii(tuple(words)).encode(), digest_size=16).digest() for words in sentences]
    with _trees_lock:
        known = {key: _trees[key] for key in keys if key in _trees}
    new = {key: words for key, words in zip(keys, sentences, strict=True) if key not in known}
    known.update(zip(new, parse(list(new.values())), strict=True))
    with _trees_lock:
        _trees.update(known)
        while len(_trees) > _REMEMBERED:
            _trees.popitem(last=False)
    return [known[key] for key in keys]


@cache
def _pipeline() -> "Language":
    import spacy
    from spacy.pipeline import Tok2Vec
    from thinc.api import NumpyOps

    pipeline = spacy.load("ja_ginza", exclude=_UNUSED)
    # Most of a parse is the encoder's matrix products, which NumPy does faster than Thinc's own BLIS.
    ops = NumpyOps(use_blis=False)
    for layer in cast(Tok2Vec, pipeline.get_pipe("tok2vec")).model.walk():
        layer.ops = ops
    return pipeline


def _tree(doc: "Doc") -> Tree:
    phrases = tuple(map(_phrase, doc))
    return Tree(phrases, tuple(phrases[doc[phrase].head.i] for phrase in phrases))


def _phrase(word: "Token") -> int:
    # GiNZA's parser marks the main word of a phrase in its label: `nsubj_bunsetu`.
    while word.head.i != word.i and not word.dep_.endswith("_bunsetu"):
        word = word.head
    return word.i
