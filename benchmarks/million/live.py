"""What needs real processes: starting, commands, and labelling while long work goes on."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.million import forum
from benchmarks.million.installation import TOKEN
from tests.server import Server, eventually

# By what was measured: its value, and the unit.
Figures = Iterator[tuple[str, float, str]]
LABELS = 300
# How long labelling is timed beside a job, at most.
WATCH_SECONDS = 15
COMMANDS = (
    "export --project forum -o out.jsonl",
    "export --project forum -o out.csv --content annotations",
    "dataset --project forum -o out.zip",
    "agreement --project forum",
    "score --project forum",
    "check --project sentences",
    "export_model --project forum -o out.miwake",
    "import_model out.miwake --project forum",
    "token --project forum",
    "account --reset annotator3",
    "erase --project forum --author poster00100",
    "prune",
    "import new0.jsonl --project forum",
    "backup backup.zip",
    "restore backup.zip",
)
TRAINING = ("train --project forum --method naive-bayes", "suspects --project forum")


def server_at(folder: Path) -> Server:
    server = Server(folder)
    server.first_link = ""
    return server


def starting(folder: Path, posts: int) -> Figures:
    server, began = server_at(folder), time.perf_counter()
    with server:
        Api(server).session.get(f"{server.url}/sign-in/").raise_for_status()
        yield "From `miwake serve` to its first page", time.perf_counter() - began, "s"


def commands(folder: Path, posts: int) -> Figures:
    forum.write_posts(folder, posts // 5, "new")
    return _timed(folder, COMMANDS)


def training(folder: Path, posts: int) -> Figures:
    return _timed(folder, TRAINING)


def _timed(folder: Path, lines: tuple[str, ...]) -> Figures:
    server = server_at(folder)
    for command in lines:
        began = time.perf_counter()
        process = subprocess.Popen(
            [*server.program, *command.split()],
            env=server.environment
            | ({"MIWAKE_DATA_DIR": str(folder / "new")} if "restore" in command else {}),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write("お前ほんまにアホやな。\n".encode())
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        name = f"`{command.replace(' --project forum', '')}`"
        name += f" (exit {process.returncode})" * bool(process.returncode)
        yield name, time.perf_counter() - began, "s"
        if command.split()[0] in ("import", "export", "dataset", "backup", "restore"):
            yield f"{name}, peak memory", usage.ru_maxrss * (1 if psutil.MACOS else 1024) / 1e6, "MB"


class Api:
    def __init__(self, server: Server) -> None:
        self.session, self.url = requests.Session(), f"{server.url}/api/projects/forum/"
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {TOKEN}"
        self.held: list[int] = []

    def send(self, method: str, path: str, **options: Any) -> Any:
        response = self.session.request(method, self.url + path, **options)
        assert response.ok, response.text
        return response.json()

    def label(self) -> float:
        """Milliseconds for one save-and-next."""
        answers = [{"item": item, "label": "harmless"} for item in self.held[:1]]
        began = time.perf_counter()
        self.held = self.send("POST", "queue/", json={"answers": answers, "holding": self.held[1:]})["held"]
        return 1000 * (time.perf_counter() - began)

    def ended(self, job: dict[str, Any]) -> bool:
        if "state" not in job:
            return True
        state = self.send("GET", f"jobs/{job['id']}/")
        assert state["state"] != "failed", state["message"]
        return bool(state["finished"])


def labelling(folder: Path, posts: int) -> Figures:
    (path,) = forum.write_posts(folder, posts // 10, "more")
    with server_at(folder) as server:
        desk, owner = Api(server), Api(server)
        eventually(lambda: desk.session.get(f"{server.url}/healthz").json()["worker"])
        yield "Save and next, median", statistics.median(desk.label() for _ in range(LABELS)), "ms"
        for word in ("野球", "存在しない語句"):
            took = _seconds(lambda: desk.send("GET", "items/", params={"q": word}))  # noqa: B023
            yield f"Search for {word}", 1000 * took, "ms"
        jobs: dict[str, tuple[str, dict[str, Any]]] = {
            "an erasure": ("erasures/", {"json": {"author": "poster00100", "confirm": True}}),
            "an import": ("imports/", {"files": {"file": (path.name, path.read_bytes())}}),
            "a run": ("runs/", {"json": {"method": "naive-bayes"}}),
        }
        for name, (address, options) in jobs.items():
            times = _beside(desk, lambda: _finish(owner, address, options))  # noqa: B023
            yield f"Save and next during {name}, p95", sorted(times)[int(0.95 * len(times))], "ms"
            yield f"Save and next during {name}, slowest", max(times), "ms"


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _finish(api: Api, address: str, options: dict[str, Any]) -> None:
    """A run is cancelled once it has been watched for long enough."""
    job, began = api.send("POST", address, **options), time.monotonic()
    while not api.ended(job):
        if address == "runs/" and time.monotonic() - began > WATCH_SECONDS:
            api.send("DELETE", f"jobs/{job['id']}/")
            return
        time.sleep(0.2)


def _beside(desk: Api, work: Callable[[], None]) -> list[float]:
    """Twenty labels a second, which is more than twenty people give."""
    with ThreadPoolExecutor(1) as pool:
        working, times = pool.submit(work), [desk.label()]
        while not working.done():
            time.sleep(0.05)
            times.append(desk.label())
        working.result()
    return times
