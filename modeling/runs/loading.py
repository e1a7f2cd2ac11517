"""The models in memory. Each is read once, in a thread of its own, however many requests want it."""

import threading
import time
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING

from modeling.models import Run
from modeling.runs.run_files import open_file

if TYPE_CHECKING:
    from modeling.methods.classifier import Classifier

KEPT = 8


@dataclass(frozen=True)
class Loading:
    model: "Future[Classifier]"
    started: float

    def done_within(self, seconds: float) -> bool:
        """Counted from its start, so that a slow model delays only the first few requests."""
        return bool(wait([self.model], max(0, self.started + seconds - time.monotonic())).done)


_lock = threading.Lock()
_loadings: OrderedDict[str, Loading] = OrderedDict()
_readers = ThreadPoolExecutor(KEPT, "model-reader")


def model_of(run: Run) -> "Classifier":
    name = str(run.model_file)
    model = start_loading(name, run.project.about_authors).model
    if model.exception():
        # The file may be put back.
        with _lock:
            _loadings.pop(name, None)
    return model.result()


def start_loading(name: str, about_authors: bool = False) -> Loading:
    with _lock:
        if name not in _loadings:
            _loadings[name] = Loading(_readers.submit(_read, name, about_authors), time.monotonic())
            if len(_loadings) > KEPT:
                _loadings.popitem(last=False)
        _loadings.move_to_end(name)
        return _loadings[name]


def _read(name: str, about_authors: bool) -> "Classifier":
    from threadpoolctl import threadpool_limits

    from modeling.methods.storage import load_model
    from modeling.text.analysis import Text

    with open_file(name) as file:
        model = load_model(file, name)
    # On products this small, BLAS's threads only spin, on the core that a run is training on.
    threadpool_limits(1, user_api="blas")
    if not about_authors:
        # Dictionaries, word vectors and encoders load on first use.
        model.judge([Text("今日はいい天気ですね。")], lambda scores: model.classes_[scores.argmax(axis=1)])
    return model
