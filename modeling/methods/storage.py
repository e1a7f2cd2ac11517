"""A trained model as a file. Of all classes, only the methods and their parts can be in one."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from annotation.messages import Refusal
from modeling.methods import archive
from modeling.methods.classifier import Classifier
from modeling.methods.method import Method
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
    return archive.write({"version": VERSION, "model": model})


def load_model(source: Path | IO[bytes], name: str = "") -> Classifier:
    """For this Miwake's own files. One from elsewhere goes through `portable.opening`."""
    try:
        with ZipFile(source) as file:
            return read_model(file, METHODS)
    except (OSError, BadZipFile, KeyError, ValueError) as error:
        raise Refusal(
            "The model file %(name)s is missing or damaged. Retrain, and activate the new run.",
            name=name or str(source),
        ) from error


def read_model(
    file: ZipFile, methods: Iterable[Method], check: Callable[[Any], None] = lambda value: None
) -> Classifier:
    content = archive.read(file, [*(method.estimator for method in methods), *_PARTS], check)
    if content["version"] != VERSION:
        raise Refusal("This model was made by another version of Miwake. Retrain, and activate the new run.")
    return content["model"]
