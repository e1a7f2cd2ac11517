"""How many labels each order needs to reach the quality that random order has once everything is labelled.

python -m benchmarks.active_learning [CORPUS ...] [--seeds 3] [--orders uncertain random] [--dev]

The rare class is thinned to 5% of the pool. Quality is the average precision of `auto` on the test rows,
weighed so that the class is 5% there too. `--dev` scores on training rows that are kept out of the pool.
The orders are uncertain, likeliest, random, and seeded: uncertain, with searches until there is a model.
"""

import argparse
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from modeling.evaluation.enough import FOLDS
from modeling.methods.auto import Auto
from modeling.ordering.choosing import CONSIDERED, best_first, deal, lottery, uncertainty, varied
from modeling.ordering.likeness import Likeness
from modeling.text.analysis import Text
from modeling.text.insults import Insults

DATA = Path(__file__).parents[2] / "shared" / "data"
RARE = {"review_polarity": "negative", "slander_court": "slander", "morality": "wrong"}
SHARE = 0.05
MOST_COMMON = 3800
MOST_TESTED = 1200
# Retrained after each twentieth of the pool, up to half of it.
STEPS, LAST_STEP = 20, 10


@dataclass(frozen=True)
class Row:
    text: Text
    rare: bool
    test: bool
    dev: bool


def read(corpus: str) -> list[Row]:
    """A corpus without a split gives a third of its threads to the test."""
    rows = []
    for row in map(json.loads, (DATA / f"{corpus}.jsonl").read_bytes().splitlines()):
        lot = zlib.crc32(str(row.get("thread") or row["id"]).encode())
        test = row["split"] == "test" if "split" in row else lot % 3 == 0
        rows.append(Row(Text(row["text"]), row["label"] == RARE[corpus], test, lot // 3 % 4 == 0))
    return rows


class Simulation:
    def __init__(self, training: list[Row], tested: list[Row], seed: int) -> None:
        self.seed, self.tested = seed, tested
        shuffled = [training[row] for row in np.random.default_rng(seed).permutation(len(training))]
        common = [row for row in shuffled if not row.rare][:MOST_COMMON]
        self.pool = common + [row for row in shuffled if row.rare][: round(len(common) * SHARE / (1 - SHARE))]

    def fit(self, units: Iterable[int]) -> Auto:
        rows = [self.pool[unit] for unit in sorted(units)]
        return Auto(seed=self.seed).fit([row.text for row in rows], np.array([row.rare for row in rows]))

    def quality(self, model: Auto) -> float:
        rare = np.array([row.rare for row in self.tested])
        weights = np.where(rare, SHARE / rare.mean(), (1 - SHARE) / (1 - rare.mean()))
        scores = model.predict_proba([row.text for row in self.tested])[:, 1]
        return float(average_precision_score(rare, scores, sample_weight=weights))

    def curve(self, order: str) -> Iterator[float]:
        """NaN while there are too few rare labels for a run; until then no model chooses."""
        random, labelled, model = np.random.default_rng(self.seed), set[int](), None
        for step in range(1, LAST_STEP + 1):
            waiting = [unit for unit in range(len(self.pool)) if unit not in labelled]
            chosen = self.choose(order, model, waiting) if model and order != "random" else []
            if order == "seeded" and not model:
                chosen = self.seeds(labelled, waiting)
            shuffled = lottery([range(len(self.pool))], len(self.pool), random)
            size = len(self.pool) * step // STEPS - len(labelled)
            labelled |= deal(size, chosen, shuffled, [], labelled).why.keys()
            if sum(self.pool[unit].rare for unit in labelled) >= FOLDS:
                model = self.fit(labelled)
            yield self.quality(model) if model else np.nan

    def seeds(self, labelled: set[int], waiting: list[int]) -> list[int]:
        """Both searches: the starter insults, then the posts most like a rare one that has been labelled."""
        texts, insults = [self.pool[unit].text.original for unit in waiting], Insults({})
        found = [unit for unit, text in zip(waiting, texts, strict=True) if insults.find(text)]
        if examples := [self.pool[unit].text.original for unit in labelled if self.pool[unit].rare]:
            likeness = np.max([Likeness(example, texts).of(texts) for example in examples], axis=0)
            found += best_first(dict(zip(waiting, likeness.tolist(), strict=True)))
        return found

    def choose(self, order: str, model: Auto, waiting: list[int]) -> Iterable[int]:
        scores = model.predict_proba([self.pool[unit].text for unit in waiting])
        values = scores[:, 1] if order == "likeliest" else uncertainty(scores, model.thresholds())
        worth = dict(zip(waiting, values.tolist(), strict=True))
        if order == "likeliest":
            return best_first(worth)
        return varied(worth, {unit: self.pool[unit].text.original for unit in best_first(worth)[:CONSIDERED]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=list(RARE))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--orders", nargs="+", default=["uncertain", "random"])
    parser.add_argument("--dev", action="store_true")
    asked = parser.parse_args()
    threadpool_limits(1)
    shares = [f"{step / STEPS:.0%}" for step in range(1, LAST_STEP + 1)]
    print(f"| corpus | pool | order | {' | '.join(shares)} | 100% | reached at |")
    for corpus in asked.corpora:
        rows = read(corpus)
        training = [row for row in rows if not (row.test or (asked.dev and row.dev))]
        tested = [row for row in rows if (row.dev and not row.test if asked.dev else row.test)][:MOST_TESTED]
        trials = [Simulation(training, tested, seed) for seed in range(asked.seeds)]
        final = np.mean([trial.quality(trial.fit(range(len(trial.pool)))) for trial in trials])
        for order in asked.orders:
            curve = np.mean([list(trial.curve(order)) for trial in trials], axis=0)
            reached = next((at for at, value in zip(shares, curve, strict=True) if value >= final), "later")
            cells = " | ".join("—" if np.isnan(value) else f"{value:.3f}" for value in (*curve, final))
            print(f"| `{corpus}` | {len(trials[0].pool):,} | {order} | {cells} | {reached} |", flush=True)


if __name__ == "__main__":
    main()
