"""Reading a model file that anyone may have made."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from annotation.messages import Refusal
from modeling.methods import archive
from modeling.methods.classifier import Classifier
from modeling.methods.method import Method, missing_extra
from modeling.methods.neural.offers import ENCODER_NEEDS
from modeling.methods.portable.card import FORMAT, NAME, Card, require_portable, require_small
from modeling.methods.portable.model import Model
from modeling.methods.registry import METHODS, find_method
from modeling.methods.storage import VERSION, read_model

_TRIAL = ["お前は本当にバ○だな。さすが天才ですね！", "今日はいい天気だと思う", ""]
_ENCODER = find_method("encoder")


def open_model(path: Path) -> Model:
    """Refuses unless the file is a sound model, which it proves by scoring a few texts."""
    require_small(path.stat().st_size)
    with path.open("rb") as source:
        try:
            with ZipFile(source) as file:
                card, method = _read_card(file)
                classifier = read_model(file, [method, _ENCODER], _vet)
            _require_match(classifier, card, method)
            model = Model(card, classifier)
            for verdict in model.score(_TRIAL):
                if not math.isclose(sum(verdict.scores.values()), 1, abs_tol=1e-3):
                    raise ValueError("its scores are no probabilities")
        except Refusal:
            raise
        # Wrong contents can trip any line of the libraries that read them.
        except Exception as error:
            raise Refusal(
                "This is not a Miwake model file, or it is damaged. Download it again, and do not unpack or "
                "repack it."
            ) from error
    return model


def _read_card(file: ZipFile) -> tuple[Card, Method]:
    stored = archive.read_json(file, NAME)
    if stored["format"] != FORMAT:
        raise ValueError("another format")
    if stored["version"] != VERSION:
        raise Refusal(
            "This model file is from another version of Miwake. Use the same version on both sides."
        )
    card = Card.from_json(stored)
    require_portable(card.item_kind)
    if not any(card.method == each.name and card.item_kind in each.item_kinds for each in METHODS):
        raise Refusal("This Miwake has no method “%(name)s”. Upgrade it to load the model.", name=card.method)
    method = find_method(card.method, card.item_kind)
    parameters = method.settle(card.parameters)
    if parameters.get("encoder") and (missing := missing_extra(ENCODER_NEEDS)):
        raise Refusal(missing.template)
    return replace(card, parameters=parameters), method


def _vet(value: Any) -> None:
    if isinstance(value, Classifier):
        value.vet()
    is_float = isinstance(value, float) or (
        isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "f"
    )
    if is_float and not np.isfinite(value).all():
        raise ValueError("a number that is not finite")


def _require_match(classifier: Classifier, card: Card, method: Method) -> None:
    if type(classifier) is not type(method.build()):
        raise ValueError("not the method that the card names")
    # Some of them set how much work a text takes.
    method.settle({each.name: getattr(classifier, each.name) for each in method.parameters})
    classes = classifier.classes_.tolist()
    if classes != sorted(set(classes) & set(card.answers)):
        raise ValueError("not the labels that the card names")
