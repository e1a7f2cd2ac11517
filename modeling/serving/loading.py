"""The models in memory. Each is read once, in a thread of its own, however many requests want it."""

import threading
import time
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from modeling.methods.classifier import Classifier

KEPT = 6


@dataclass(frozen=True)
class Loading:
    model: "Future[Classifier]"
    started: float

    def done_within(self, seconds: float) -> bool:
        """Counted from its start, so that a slow model delays only the first few requests."""
        return bool(wait([self.model], max(0, self.started + seconds - time.monotonic())).done)


_lock = threading.Lock()
_loadings: OrderedDict[Path, Loading] = OrderedDict()
_readers = ThreadPoolExecutor(KEPT, "model-reader")


def start_loading(path: Path) -> Loading:
    with _lock:
        if path not in _loadings:
            _loadings[path] = Loading(_readers.submit(_read, path), time.monotonic())
            if len(_loadings) > KEPT:
                _loadings.popitem(last=False)
        _loadings.move_to_end(path)
        return _loadings[path]


def loaded_model(path: Path) -> "Classifier":
    model = start_loading(path).model
    if model.exception():
        # The file may be put back.
        with _lock:
            _loadings.pop(path, None)
    return model.result()


def _read(path: Path) -> "Classifier":
    from threadpoolctl import threadpool_limits

    from modeling.methods.storage import load_model
    from modeling.text.analysis import Text

    model = load_model(path)
    # On products this small, BLAS's threads only spin, on the core that a run is training on.
    threadpool_limits(1, user_api="blas")
    # Dictionaries, word vectors and encoders load on first use.
    model.judge([Text("今日はいい天気ですね。")], lambda scores: model.classes_[scores.argmax(axis=1)])
    return model
