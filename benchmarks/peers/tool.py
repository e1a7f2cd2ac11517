"""What the benchmark asks of each tool, and how another team's tool is installed, started and stopped."""

import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import requests
from playwright.sync_api import Page

from benchmarks.speed import families
from tests.server import eventually, free_port

Post = dict[str, str]


class Tool(ABC):
    """A project is whatever names it in the tool's addresses. Each has the labels harmful and harmless."""

    name: str
    url: str
    session: requests.Session
    # The element that holds the text to label, and the keys that label it harmless and move on.
    text_selector: str
    keys: Sequence[str]

    def __init__(self, environments: Path, folder: Path) -> None:
        self.environments, self.folder = environments, folder

    @abstractmethod
    def running(self) -> AbstractContextManager[Sequence[int]]:
        """Starts it and signs in. Gives the ids of its topmost processes."""

    @abstractmethod
    def new_project(self, name: str) -> str: ...

    @abstractmethod
    def file_of(self, posts: Sequence[Post]) -> Path:
        """In the format that the tool prefers."""

    @abstractmethod
    def upload(self, project: str, path: Path) -> None:
        """Returns when the import has ended, however it ended."""

    @abstractmethod
    def export(self, project: str) -> int:
        """Downloads the labelled posts, and counts them."""

    @abstractmethod
    def lister(self, project: str, word: str = "") -> Callable[[], tuple[list[str], int]]:
        """A call that gets the first 30 texts that hold the word, and how many there are in all."""

    @abstractmethod
    def annotator(self, project: str, number: int) -> Callable[[], None]:
        """A new person, and a call that saves a label of theirs and gets their next item."""

    @abstractmethod
    def open_labelling(self, page: Page, project: str) -> None: ...


class Peer(Tool):
    requirements: Sequence[str]

    def __init__(self, environments: Path, folder: Path) -> None:
        super().__init__(environments, folder)
        self.home = environments / self.name.lower().replace(" ", "-")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def install(self) -> None:
        if self.home.exists():
            return
        try:
            subprocess.run([sys.executable, "-m", "venv", self.home], check=True)
            subprocess.run([self.home / "bin/pip", "install", "-q", *self.requirements], check=True)
        except BaseException:
            shutil.rmtree(self.home, ignore_errors=True)
            raise

    @contextmanager
    def started(self, command: Sequence[Any], **settings: str) -> Iterator[subprocess.Popen[bytes]]:
        """It gets none of this process's environment, which may name Miwake's database and settings."""
        with (self.folder / "log.txt").open("ab") as log:
            process = subprocess.Popen(
                [self.home / "bin" / command[0], *map(str, command[1:])],
                env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8", **settings},
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        try:
            yield process
        finally:
            if process.poll() is None:
                for each in families([process.pid]):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
            process.wait()

    def wait_for(self, server: subprocess.Popen[bytes], path: str) -> None:
        def answers() -> bool:
            assert server.poll() is None, (self.folder / "log.txt").read_text(encoding="utf-8")[-3000:]
            with suppress(requests.ConnectionError):
                return new_session().get(self.url + path).ok
            return False

        eventually(answers, seconds=900)

    def call(self, session: requests.Session, method: str, path: str, **options: Any) -> Any:
        response = session.request(method, self.url + path, **options)
        if not response.ok:
            raise requests.HTTPError(f"{path}: {response.status_code} {response.text[:300]}")
        return response.json()


def new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    return session
