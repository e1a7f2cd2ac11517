"""doccano, called as its pages call it."""

import io
import json
import secrets
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import requests
from playwright.sync_api import Page

from benchmarks.peers.tool import Peer, Post, new_session
from benchmarks.speed import write_posts
from tests.server import PASSWORD, USERNAME, eventually

# Its form has to be told a file's format. The rest are the form's defaults.
FORMATS = {".jsonl": "JSONL", ".csv": "CSV", ".tsv": "CSV", ".xlsx": "Excel"}
DEFAULTS = {"column_data": "text", "column_label": "label", "encoding": "utf_8", "delimiter": ","}
# It shows everyone the same posts, so a team agrees on who starts where.
POSTS_EACH = 500


class Doccano(Peer):
    name = "doccano"
    requirements = ["doccano==1.8.4", "marshmallow<4", "setuptools<81", "numpy<2"]
    text_selector = ".v-card__text.title"
    keys = ["2", "Enter", "ArrowRight"]

    @contextmanager
    def running(self) -> Iterator[Sequence[int]]:
        self.install()
        self.settings = {
            "DOCCANO_HOME": str(self.folder),
            "STANDALONE": "True",
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "DATABASE_URL": f"sqlite:///{self.folder}/db.sqlite3",
            "MEDIA_ROOT": str(self.folder / "media"),
            "SECRET_KEY": secrets.token_hex(),
        }
        self._command("init")
        # Its own `webserver` listens on every interface.
        backend = next(self.home.glob("lib/*/site-packages/backend"))
        web = ["gunicorn", "--bind", f"127.0.0.1:{self.port}", "--workers", 5, "--chdir", backend]
        with (
            self.started([*web, "config.wsgi"], **self.settings) as server,
            self.started(["doccano", "task"], **self.settings) as worker,
        ):
            self.wait_for(server, "/v1/health/")
            self.session = self._account(USERNAME)
            yield [server.pid, worker.pid]

    def _command(self, *arguments: str) -> None:
        with self.started(["doccano", *arguments], **self.settings) as command:
            assert command.wait() == 0, (self.folder / "log.txt").read_text(encoding="utf-8")[-3000:]

    def _account(self, name: str) -> requests.Session:
        self._command("createuser", "--username", name, "--password", PASSWORD)
        session = new_session()
        self.call(session, "POST", "/v1/auth/login/", json={"username": name, "password": PASSWORD})
        session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
        return session

    def new_project(self, name: str) -> str:
        settings = {
            "name": name,
            "description": name,
            "project_type": "DocumentClassification",
            "resourcetype": "TextClassificationProject",
            "single_class_classification": True,
        }
        project = self.call(self.session, "POST", "/v1/projects", json=settings)["id"]
        for key, text in enumerate(("harmful", "harmless"), 1):
            label = {"text": text, "suffix_key": str(key)}
            self.call(self.session, "POST", f"/v1/projects/{project}/category-types", json=label)
        return str(project)

    def file_of(self, posts: Sequence[Post]) -> Path:
        # Without the key, its import would collect an error for each row.
        return write_posts(self.folder, [{"label": [], **post} for post in posts])

    def upload(self, project: str, path: Path) -> None:
        files = {"filepond": (path.name, path.read_bytes())}
        order = {
            "uploadIds": [self.session.post(f"{self.url}/v1/fp/process/", files=files).text],
            "task": "DocumentClassification",
            "format": FORMATS.get(path.suffix, "TextLine"),
            **DEFAULTS,
            **({"delimiter": "\t"} if path.suffix == ".tsv" else {}),
        }
        self._finish(f"/v1/projects/{project}/upload", order)

    def _finish(self, path: str, order: dict[str, object]) -> str:
        task = self.call(self.session, "POST", path, json=order)["task_id"]
        eventually(lambda: self.call(self.session, "GET", f"/v1/tasks/status/{task}")["ready"], seconds=900)
        return task

    def export(self, project: str) -> int:
        path = f"/v1/projects/{project}/download"
        task = self._finish(path, {"format": "JSONL", "exportApproved": False})
        archive = zipfile.ZipFile(io.BytesIO(self.session.get(f"{self.url}{path}?taskId={task}").content))
        return sum(bool(json.loads(line)["label"]) for line in archive.read(f"{USERNAME}.jsonl").splitlines())

    def lister(self, project: str, word: str = "") -> Callable[[], tuple[list[str], int]]:
        def listed() -> tuple[list[str], int]:
            page = self.call(
                self.session, "GET", f"/v1/projects/{project}/examples?limit=30&offset=0&q={word}"
            )
            return [example["text"] for example in page["results"]], page["count"]

        return listed

    def annotator(self, project: str, number: int) -> Callable[[], None]:
        session, base = self._account(f"annotator{number}"), f"/v1/projects/{project}"
        roles = {role["name"]: role["id"] for role in self.call(session, "GET", "/v1/roles")}
        member = {"user": self.call(session, "GET", "/v1/me")["id"], "role": roles["annotator"]}
        self.call(self.session, "POST", f"{base}/members", json=member)
        harmless = self.call(session, "GET", f"{base}/category-types")[1]["id"]
        offsets = count((number + 1) * POSTS_EACH)

        def next_example() -> str:
            page = self.call(session, "GET", f"{base}/examples?limit=1&offset={next(offsets)}")
            example = f"{base}/examples/{page['results'][0]['id']}"
            self.call(session, "GET", f"{example}/categories")
            return example

        held: list[str] = []

        def label() -> None:
            """The seven calls that its page makes, one after another."""
            example = held.pop() if held else next_example()
            self.call(session, "POST", f"{example}/categories", json={"label": harmless})
            self.call(session, "GET", f"{example}/categories")
            self.call(session, "POST", f"{example}/states", json={})
            self.call(session, "GET", example)
            self.call(session, "GET", f"{base}/metrics/progress")
            held.append(next_example())

        return label

    def open_labelling(self, page: Page, project: str) -> None:
        page.goto(f"{self.url}/projects/{project}/text-classification?page=1")
