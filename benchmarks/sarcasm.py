"""The methods of the task `sarcasm-slander`, cross-validated on court cases and on the invented posts.

python benchmarks/sarcasm.py FOLDER_OF_CORPORA [--seeds N]
"""

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from modeling.evaluation.experiment import run_experiment, score_fixed
from modeling.evaluation.metrics import figures
from modeling.evaluation.splits import Example
from modeling.methods.method import Method
from modeling.methods.registry import methods_for
from modeling.text.analysis import Text

KEYS = ("none", "sarcasm", "slander")
METHODS = ("auto", "sarcasm-patterns", "slander-svm", "keywords", "linear", "naive-bayes")
INVENTED = Path(__file__).parent / "data" / "sarcasm.jsonl"


def read_examples(path: Path) -> list[Example]:
    """A row is a post with its `sentences`, or one labelled text."""
    examples: list[Example] = []
    for post in map(json.loads, path.read_bytes().splitlines()):
        sentences = post.get("sentences", [post])
        texts = ["", *(sentence["text"] for sentence in sentences), ""]
        for at, sentence in enumerate(sentences, 1):
            text = Text(texts[at], texts[at - 1], texts[at + 1])
            examples.append(Example(len(examples), text, sentence["label"], post["id"], post["thread"]))
    return examples


def measure(method: Method, examples: list[Example], seed: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """The figures of the open test and of the closed one."""
    estimator = method.build({"seed": seed})
    if method.learns:
        outcome = run_experiment(estimator, examples, KEYS, seed, closed_test=True)
    else:
        outcome = score_fixed(estimator, examples, KEYS)
    assert outcome.predictions is not None and outcome.closed is not None
    return figures(outcome.predictions, outcome.keys, seed), figures(outcome.closed, outcome.keys, seed)


def mean(runs: list[dict[str, Any]], key: str, name: str) -> str:
    if not runs[0]["classes"].get(key, {}).get("support"):
        return ""
    return f"{statistics.mean(run['classes'][key][name] for run in runs):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=1, help="repeat cross-validation with this many seeds")
    options = parser.parse_args()
    print("| corpus | method | macro F1 | closed | sarcasm P | R | F1 | slander P | R | F1 |")
    print("| --- " * 10 + "|")
    for path in (options.folder / "slander_court.jsonl", INVENTED):
        examples = read_examples(path)
        for method in [each for each in methods_for("sentence") if each.name in METHODS]:
            if not method.learns and path != INVENTED:
                continue
            results = [
                measure(method, examples, seed) for seed in range(options.seeds if method.learns else 1)
            ]
            runs = [opened for opened, _ in results]
            f1 = [run["macro_f1"] for run in runs]
            spread = f" ({min(f1):.3f} to {max(f1):.3f})" if len(f1) > 1 else ""
            cells = [
                f"`{path.stem}`",
                f"`{method.name}`",
                f"{statistics.mean(f1):.3f}{spread}",
                f"{results[0][1]['macro_f1']:.3f}",
                *(mean(runs, key, name) for key in KEYS[1:] for name in ("precision", "recall", "f1")),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
