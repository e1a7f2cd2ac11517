"""Holds a real worker's jobs at a known point, so that a fault never depends on timing.

A worker loads this as its Celery configuration. While the file `hold NAME ATTEMPT` exists, a job waits at
the gate NAME, and leaves the file `reached NAME ATTEMPT JOB PID`. The gates:

    import   some posts are written, and none is shown
    run      training is under way, and keeps reporting its progress
    model    one of a run's files is written, and the next is about to be

Similar files show that a message was `delivered`, and that an attempt is `failing` or has `ended`.
"""

import os
import sys
import threading
import time
from pathlib import Path

from annotation import jobs
from annotation.working import Worker

_folder = Path(os.environ["GATES"])
_current = threading.local()
_answer, _report = Worker.answer, jobs.Progress.__call__
_perform, _fail = jobs._perform, jobs._answer_failure


def _mark(event, name):
    (_folder / f"{event} {name} {_current.job.attempts} {_current.job.id} {os.getpid()}").touch()


def _pass(name, meanwhile=lambda: None):
    hold = _folder / f"hold {name} {_current.job.attempts}"
    if hold.exists():
        _mark("reached", name)
    while hold.exists():
        time.sleep(0.02)
        meanwhile()


def _answering(worker, job_id):
    _answer(worker, job_id)
    (_folder / f"delivered task 0 {job_id} {os.getpid()}").touch()


def _performing(job, watcher):
    _current.job, _current.files = job, 0
    try:
        _perform(job, watcher)
    finally:
        _mark("ended", job.kind)
        del _current.job


def _failing(job, error):
    _mark("failing", job.kind)
    _fail(job, error)


def _reporting(progress, fraction, step):
    _report(progress, fraction, step)
    if _current.job.kind == "run":
        _pass("run", lambda: _report(progress, fraction, step))
    elif _current.job.kind == "import" and fraction > 0:
        _pass("import")


def _audit(event, arguments):
    if event == "open" and hasattr(_current, "job") and _current.job.kind == "run":
        path, _, flags = arguments
        if flags & os.O_CREAT and f"{os.sep}runs{os.sep}{_current.job.project_id}{os.sep}" in str(path):
            _current.files += 1
            if _current.files == 2:
                _pass("model")


if "--child" in sys.argv and (_folder / "no worker in serve").exists():
    threading.Event().wait()
if "worker" in sys.argv:
    Worker.answer, jobs.Progress.__call__ = _answering, _reporting
    jobs._perform, jobs._answer_failure = _performing, _failing
    sys.addaudithook(_audit)
