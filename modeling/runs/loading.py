"""A run's model, kept in memory while it is among the last few that were asked for."""

from functools import lru_cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from modeling.methods.classifier import Classifier
from modeling.methods.storage import load_model
from modeling.models import Run
from modeling.serving.loading import loaded_model


@lru_cache(maxsize=4)
def _load_author_model(path: Path) -> Classifier:
    model = load_model(path)
    # One question's products are small, and a second thread only spins.
    threadpool_limits(1, user_api="blas")
    return model


def model_of(run: Run) -> Classifier:
    """Serving warms a model up by classifying a text, which a model of authors cannot do."""
    load = _load_author_model if run.project.about_authors else loaded_model
    return load(Path(run.model_file.path))
