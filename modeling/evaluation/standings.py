"""What an attribution run's comparisons come to: figures, misses and a map, ready for JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.manifold import TSNE

from modeling.evaluation.attribution import Comparison
from modeling.evaluation.bootstrap import Resamples, interval
from modeling.evaluation.predictions import Predictions
from modeling.evaluation.ranking import Siblings, by_chance, least_distance
from modeling.methods.attribution.joining import MOST_TEXTS, Joined

MEASURES = ("complete", "partial", "distance")
_SHOWN_POSTS = 12


def measure(comparisons: Sequence[Comparison], seed: int = 0) -> dict[str, Any]:
    """The three measures over all joinings, overall and by author. The distance is a set's total.

    Intervals resample whole authors, since the joinings reuse each author's posts.
    """
    parts = [_rows(each) for each in comparisons]
    rows = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    authors, owner, counts = np.unique(rows["author"], return_inverse=True, return_counts=True)
    resamples = Resamples.draw(np.arange(len(authors)), seed)
    drawn = resamples.weights[:, resamples.blocks]
    texts = len(owner) / len(comparisons)
    sums = {name: np.bincount(owner, rows[name]) for name in MEASURES}
    result: dict[str, Any] = {}
    for name in MEASURES:
        scale = texts if name == "distance" else 1
        result[name] = {
            "value": float(rows[name].mean() * scale),
            "interval": interval(drawn @ sums[name] / (drawn @ counts) * scale),
            "chance": float(rows[f"chance_{name}"].mean() * scale),
        }
    result["distance"]["least"] = float(rows["least"].mean() * texts)
    result["texts"] = texts
    result["authors"] = [
        {
            "key": str(author),
            "texts": float(counts[at] / len(comparisons)),
            **{name: float(sums[name][at] / counts[at]) for name in MEASURES[:2]},
            "distance": float(sums["distance"][at] / len(comparisons)),
        }
        for at, author in enumerate(authors)
    ]
    return result


def nearest_authors(comparisons: Sequence[Comparison]) -> tuple[list[str], Predictions]:
    """Each tested text as a prediction of its nearest text's author, under the id of its first post."""
    keys = np.unique(np.concatenate([each.authors for each in comparisons]))
    ids, truths, scores, groups = [], [], [], []
    for each in comparisons:
        owner = keys.searchsorted(each.authors)
        for at in Siblings(owner).texts:
            others = np.arange(len(owner)) != at
            distances, nearest = each.distances[at, others], np.full(len(keys), np.inf)
            np.minimum.at(nearest, owner[others], distances / (distances.std() + 1e-9))
            # As in `ranking`, a tie counts against the author.
            nearest[owner[at]] += 1e-9
            ids.append(each.texts[at].item_ids[0])
            truths.append(owner[at])
            scores.append(softmax(-nearest))
            groups.append(owner[at] * MOST_TEXTS + np.count_nonzero(owner[:at] == owner[at]))
    table = np.array(scores)
    rows = (
        np.array(ids),
        np.array(truths),
        table.argmax(1),
        table,
        np.array(groups),
        np.ones(len(ids), bool),
    )
    return keys.tolist(), Predictions(*rows)


def misses(comparisons: Sequence[Comparison]) -> list[dict[str, Any]]:
    """Each text that was not completely right, with the nearest text by someone else. Worst first."""
    found = []
    for number, each in enumerate(comparisons, 1):
        authors = each.authors
        ranks = Siblings(authors).rank(each.distances)
        for at, partial in zip(ranks.texts[~ranks.complete], ranks.partial[~ranks.complete], strict=True):
            own = authors == authors[at]
            order = [other for other in np.lexsort((own, each.distances[at])) if other != at]
            stranger = next(other for other in order if not own[other])
            found.append(
                {
                    "joining": number,
                    "partial": bool(partial),
                    "places": (np.flatnonzero(own[order]) + 1).tolist(),
                    "text": _described(each.texts[at]),
                    "stranger": _described(each.texts[stranger]),
                }
            )
    return sorted(found, key=lambda miss: [-place for place in miss["places"][:1] + miss["places"][-1:]])


def text_map(comparison: Comparison, seed: int) -> list[dict[str, Any]]:
    """A point for each text, by t-SNE: near texts stay near, and long distances mean little."""
    distances, authors = (comparison.distances + comparison.distances.T) / 2, comparison.authors
    ranks = Siblings(authors).rank(comparison.distances)
    missed = set(ranks.texts[~ranks.partial].tolist())
    perplexity = min(8, (len(authors) - 1) / 3)
    layout = TSNE(perplexity=perplexity, metric="precomputed", init="random", max_iter=500, random_state=seed)
    points = layout.fit_transform(distances.clip(min=0)).astype(float).round(2).tolist()
    return [
        {"key": str(authors[at]), "x": x, "y": y, "missed": at in missed} for at, (x, y) in enumerate(points)
    ]


def _rows(comparison: Comparison) -> dict[str, np.ndarray]:
    authors = comparison.authors
    ranks = Siblings(authors).rank(comparison.distances)
    return {
        "author": authors[ranks.texts],
        "least": least_distance(ranks.siblings),
        **{name: getattr(ranks, name) for name in MEASURES},
        **{f"chance_{name}": each for name, each in by_chance(ranks.siblings, len(authors)).items()},
    }


def _described(text: Joined) -> dict[str, Any]:
    ids = text.item_ids
    return {"key": text.author, "posts": len(ids), "items": ids[:_SHOWN_POSTS]}
