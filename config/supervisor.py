"""Keeps a worker process running beside the web server."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

RESTART_SECONDS = 1.0
# How long a worker may take to hand its jobs back.
STOP_SECONDS = 5.0

log = logging.getLogger(__name__)


@contextmanager
def supervised_worker() -> Iterator[None]:
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            # -P keeps the current folder, which may hold someone's config.py, off the import path.
            command = [sys.executable, "-P", "-m", "config", "worker", "--child"]
            with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
                while worker.poll() is None and not stopping.wait(0.2):
                    pass
                # Closing its standard input asks it to leave.
                with suppress(subprocess.TimeoutExpired):
                    worker.communicate(timeout=STOP_SECONDS)
                worker.kill()
            if not stopping.wait(RESTART_SECONDS):
                log.warning("The worker stopped with status %s; starting another.", worker.returncode)

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
