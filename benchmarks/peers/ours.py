"""Miwake, through the API that its labelling page uses."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.peers.tool import Post, Tool
from benchmarks.speed import Client, invited, open_labelling, owner_of, write_posts
from tests.server import Server


class Miwake(Tool):
    name = "Miwake"
    text_selector = "#text"
    keys = ["2"]

    @contextmanager
    def running(self) -> Iterator[Sequence[int]]:
        with Server(self.folder, DATABASE_URL="", REDIS_URL="") as self.server:
            self.url, self.session = self.server.url, owner_of(self.server)
            yield [self.server.process.pid]

    def _client(self, project: str) -> Client:
        return Client(self.server, self.session, project)

    def new_project(self, name: str) -> str:
        return self.session.post(f"{self.url}/api/projects/", json={"name": name, "task": "harmful"}).json()[
            "slug"
        ]

    def file_of(self, posts: Sequence[Post]) -> Path:
        return write_posts(self.folder, posts)

    def upload(self, project: str, path: Path) -> None:
        self._client(project).upload(path)

    def export(self, project: str) -> int:
        return self._client(project).get("/export/", labelled=True).content.count(b"\n")

    def lister(self, project: str, word: str = "") -> Callable[[], tuple[list[str], int]]:
        client = self._client(project)

        def listed() -> tuple[list[str], int]:
            page = client.get("/items/", q=word).json()
            return [item["text"] for item in page["results"]], page["count"]

        return listed

    def annotator(self, project: str, number: int) -> Callable[[], None]:
        return invited(self.server, self.session, project, number).label

    def open_labelling(self, page: Page, project: str) -> None:
        open_labelling(page, self.url, project)
