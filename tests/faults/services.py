"""A PostgreSQL and a Redis of a test's own, which it may crash."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg2
import redis

from tests.conftest import missing
from tests.server import eventually, free_port


class Service:
    def __init__(self, url, command, answers, crash_signal, **options):
        self.url, self._command, self._answers = url, command, answers
        self._crash_signal, self._options = crash_signal, options

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL, **self._options)

        def ready():
            assert self._process.poll() is None
            with suppress(psycopg2.OperationalError, redis.ConnectionError):
                return self._answers()

        eventually(ready)

    def crash(self):
        self._process.send_signal(self._crash_signal)
        self._process.wait(120)

    @contextmanager
    def running(self):
        try:
            self.start()
            yield self
        finally:
            self.crash()


@contextmanager
def private_postgres():
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    if not versions:
        missing("Debian's PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        # PostgreSQL refuses to run as root.
        if os.geteuid() == 0:
            options["user"] = "postgres"
            shutil.chown(folder, "postgres")
        data, port = f"{folder}/data", free_port()
        settings = ["-U", "miwake", "-A", "trust", "-E", "UTF8", "--locale", "C.UTF-8", "--no-sync"]
        subprocess.run(
            [versions[-1] / "initdb", "-D", data, *settings], check=True, capture_output=True, **options
        )
        url = f"postgres://miwake@127.0.0.1:{port}/postgres"
        command = [versions[-1] / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", folder]

        def answers():
            with closing(psycopg2.connect(url)):
                return True

        # SIGQUIT ends all its processes without a checkpoint, so the next start is a recovery.
        with Service(url, command, answers, signal.SIGQUIT, **options).running() as service:
            yield service


def private_redis(folder):
    if not shutil.which("redis-server"):
        missing("Redis is not installed")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Service(url, command, redis.from_url(url).ping, signal.SIGKILL, cwd=folder).running()
