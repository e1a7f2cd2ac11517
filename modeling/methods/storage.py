"""Model files. They hold no pickle, and of Miwake's classes only the methods and their parts are trusted."""

from pathlib import Path
from zipfile import BadZipFile

import skops.io
from skops.io.exceptions import UntrustedTypesFoundException

from annotation.messages import Refusal
from modeling.methods.classifier import Classifier
from modeling.methods.registry import METHODS

# Raise this when a change to text analysis, or to what a method stores, makes old files score wrongly.
VERSION = 1
_PARTS = [
    f"modeling.methods.blend.{name}"
    for name in (
        "kernel.Kernel",
        "meaning.Meaning",
        "weighing.Weighing",
        "wording.Regression",
        "wording.Wording",
    )
]


def dump_model(model: Classifier) -> bytes:
    return skops.io.dumps({"version": VERSION, "model": model})


def load_model(path: Path) -> Classifier:
    try:
        content = skops.io.load(path, trusted=[*(method.estimator for method in METHODS), *_PARTS])
    except (OSError, BadZipFile, UntrustedTypesFoundException) as error:
        raise Refusal(
            "The model file %(name)s is missing or damaged. Retrain, and activate the new run.",
            name=path.name,
        ) from error
    if content["version"] != VERSION:
        raise Refusal("This model was made by another version of Miwake. Retrain, and activate the new run.")
    return content["model"]
