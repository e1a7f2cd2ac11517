"""A sentence's pattern hits, polarity and neighbours, as a matrix that a linear model can add to its own."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from modeling.methods import ngrams
from modeling.methods.classifier import Reason
from modeling.methods.cues import CueReader, words_within
from modeling.text.analysis import Text

# Beside a view of the sentence's own n-grams, which has length 1.
CUE_WEIGHT = 0.5
NEIGHBOUR_WEIGHT = 0.5
_POLARITY_COLUMNS = 8


def learn_neighbours(texts: Sequence[Text], reader: CueReader) -> tuple[np.ndarray, np.ndarray]:
    """The vocabulary and the IDF of the neighbouring sentences' words."""
    tables = [table for side in _neighbour_words(texts, reader) for table in side]
    vocabulary = ngrams.learn_vocabulary(tables, min_count=2)
    return vocabulary, ngrams.learn_idf(ngrams.count(tables, vocabulary))


def matrix(texts: Sequence[Text], reader: CueReader, vocabulary: np.ndarray, idf: np.ndarray) -> csr_array:
    """Columns: polarity, any hit, each pattern, then the words of the previous and of the next sentence."""
    cues = np.zeros((len(texts), _POLARITY_COLUMNS + 1 + len(reader.patterns)), np.float32)
    counts = np.array([polarity.counts for polarity in reader.polarity(texts)])
    cues[:, :6] = np.log1p(counts)
    # Praise beside a complaint, on either side.
    cues[:, 6:8] = (counts[:, :1] > 0) & (counts[:, [3, 5]] > 0)
    columns = _pattern_columns(reader)
    for row, hits in enumerate(reader.hits(texts)):
        if hits:
            cues[row, [_POLARITY_COLUMNS, *(columns[hit.pattern] for hit in hits)]] = 1
    sides = [ngrams.count(side, vocabulary) for side in _neighbour_words(texts, reader)]
    neighbours = [side.matrix(ngrams.tf_idf(side, idf) * NEIGHBOUR_WEIGHT) for side in sides]
    return hstack([csr_array(cues * CUE_WEIGHT), *neighbours], format="csr", dtype=np.float32)


def word_shares(texts: Sequence[Text], reader: CueReader, weights: Sequence[np.ndarray]) -> np.ndarray:
    """What each word of the readings adds within a polar expression. `weights` has an array a text."""
    return CUE_WEIGHT * np.concatenate(
        [
            sum(
                words_within(text.reading_spans, spans) * weight * np.log1p(len(spans)) / max(len(spans), 1)
                for spans, weight in zip((polarity.positive, polarity.negative), own[:2], strict=True)
            )
            for text, polarity, own in zip(texts, reader.polarity(texts), weights, strict=True)
        ]
    )


def hit_reasons(
    texts: Sequence[Text], reader: CueReader, weights: Sequence[np.ndarray]
) -> list[list[Reason]]:
    """The hits that speak for each text's label."""
    columns = _pattern_columns(reader)
    return [
        [
            hit.reason(text, weight)
            for hit in hits
            if (weight := CUE_WEIGHT * float(own[columns[hit.pattern]] + own[_POLARITY_COLUMNS] / len(hits)))
            > 0
        ]
        for text, hits, own in zip(texts, reader.hits(texts), weights, strict=True)
    ]


def _pattern_columns(reader: CueReader) -> dict[str, int]:
    return {key: column for column, key in enumerate(reader.patterns, _POLARITY_COLUMNS + 1)}


def _neighbour_words(texts: Sequence[Text], reader: CueReader) -> list[list[np.ndarray]]:
    return [[each.neighbour_words[side] for each in reader.polarity(texts)] for side in (0, 1)]
