"""Scoring with a downloaded model. It needs no database, settings or data folder.

from miwake import load

model = load("forum-run3.miwake")
print(model.score("お前は本当に馬鹿だな").label)
"""

from os import PathLike
from pathlib import Path

from annotation.messages import Refusal
from modeling.methods.portable.model import Model, Result, Sentence
from modeling.methods.portable.opening import open_model

__all__ = ["Model", "Refusal", "Result", "Sentence", "load"]


def load(path: str | PathLike[str]) -> Model:
    """Runs no code from the file. Raises `Refusal` if it is no sound model."""
    return open_model(Path(path))
