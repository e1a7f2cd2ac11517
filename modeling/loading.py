"""A run's model, from the cache that serving keeps."""

from pathlib import Path

from modeling.methods.classifier import Classifier
from modeling.models import Run
from modeling.serving.loading import loaded_model


def model_of(run: Run) -> Classifier:
    return loaded_model(Path(run.model_file.path))
