import gc
import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any, NoReturn

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from annotation.jobs import TASK_NAME
from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.sweep import sweep_forever
from annotation.working import TRAININGS, Worker, report
from config.same_key import require_same_key
from config.supervisor import STOP_SECONDS

IDLE_TRANSACTION_SECONDS = 60


class Command(MiwakeCommand):
    help = "Starts one more worker for imports, training and other jobs. `serve` starts one by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--jobs",
            type=int,
            default=TRAININGS,
            help="how many models to train at once (default: %(default)s); other jobs never wait",
        )
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, jobs: int, child: bool, **options: Any) -> None:
        if jobs < 0:
            raise Refusal("--jobs is a number from 0 up.")
        require_same_key()
        worker = Worker(trainings=jobs)
        # A container's first process ignores any signal that it has no handler for.
        signal.signal(signal.SIGTERM, lambda *_: _leave(worker))
        # Ctrl-C reaches the whole terminal, and a child leaves it to its parent.
        signal.signal(signal.SIGINT, signal.SIG_IGN if child else lambda *_: _leave(worker))
        if child:
            threading.Thread(target=_leave_with_parent, args=[worker], daemon=True).start()
        connection_created.connect(_limit_idle_transactions)

        from config.celery import app

        @app.task(name=TASK_NAME)
        def work_on(job_id: int) -> None:
            worker.answer(job_id)

        # Threads, because Windows cannot fork; NumPy and SQLite release the interpreter while they work.
        consumer = app.WorkController(
            pool_cls="threads",
            concurrency=worker.threads,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        threading.Thread(target=sweep_forever, args=[worker], daemon=True).start()
        # Jobs make millions of small objects, and by default every 700th starts a collection.
        gc.freeze()
        gc.set_threshold(50_000)
        consumer.start()
        # Celery has given up and logged why. A status of failure has the worker restarted.
        _leave(worker, status=1)


def _limit_idle_transactions(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """A worker that freezes, or whose host vanishes, would hold its project's lock for ever."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'")


def _leave_with_parent(worker: Worker) -> None:
    """The parent holds our standard input, so it closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    _leave(worker)


def _leave(worker: Worker, status: int = 0) -> NoReturn:
    """A job's thread cannot be interrupted, and needs no orderly end: it has published all or nothing."""

    def stop() -> None:
        try:
            worker.stop()
        except Exception as error:
            report("Handing jobs back", error)

    stopping = threading.Thread(target=stop, daemon=True)
    stopping.start()
    stopping.join(STOP_SECONDS)
    os._exit(status)
