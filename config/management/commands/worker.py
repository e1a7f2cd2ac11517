import gc
import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotation.management.base import MiwakeCommand
from annotation.sweep import sweep_forever


class Command(MiwakeCommand):
    help = "Starts a Celery worker and the sweep. `serve` starts one by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--jobs", type=int, default=4, help="how many jobs to work on at once")
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, jobs: int, child: bool, **options: Any) -> None:
        from config.celery import app

        if child:
            # Ctrl-C reaches the whole terminal; it is the parent's to act on.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            threading.Thread(target=_exit_with_parent, daemon=True).start()
        # The first connection creates a SQLite broker's tables, which two threads must not do at once.
        with app.connection_for_write() as broker:
            broker.ensure_connection().default_channel.queue_declare(app.conf.task_default_queue)
        threading.Thread(target=sweep_forever, daemon=True).start()
        # Threads, because Windows cannot fork; NumPy and SQLite release the interpreter while they work.
        worker = app.WorkController(
            pool_cls="threads",
            concurrency=jobs,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        # Jobs make millions of small objects, and by default every 700th starts a collection.
        gc.freeze()
        gc.set_threshold(50_000)
        worker.start()


def _exit_with_parent() -> None:
    """The parent holds our standard input, so it closes however the parent ends. Jobs are requeued later."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
