"""Label Studio Community, called as its Data Manager and its label stream call it."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import requests
from playwright.sync_api import Page

from benchmarks.peers.tool import Peer, Post, new_session
from tests.server import PASSWORD

OWNER = "owner@example.com"
NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
SCREEN = """<View>
  <Text name="text" value="$text"/>
  <Choices name="label" toName="text"><Choice value="harmful"/><Choice value="harmless"/></Choices>
</View>"""


def result(label: str) -> list[dict[str, object]]:
    return [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [label]}}]


class LabelStudio(Peer):
    name = "Label Studio"
    requirements = ["label-studio==1.23.2"]
    text_selector = ".lsf-htx-richtext"
    keys = ["2", "Control+Enter"]

    @contextmanager
    def running(self) -> Iterator[Sequence[int]]:
        self.install()
        command = ["label-studio", "start", "--no-browser", "--internal-host", "127.0.0.1"]
        command += ["--port", str(self.port), "--username", OWNER, "--password", PASSWORD]
        with self.started(command, LABEL_STUDIO_BASE_DATA_DIR=str(self.folder), **NO_CALLS_HOME) as server:
            self.wait_for(server, "/user/login/")
            self.session = self._enter("/user/login/", OWNER)
            yield [server.pid]

    def _enter(self, path: str, email: str) -> requests.Session:
        session = new_session()
        session.get(self.url + path)
        form = {"email": email, "password": PASSWORD, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        session.post(self.url + path, form).raise_for_status()
        return session

    def new_project(self, name: str) -> str:
        settings = {"title": name, "label_config": SCREEN}
        return str(self.call(self.session, "POST", "/api/projects/", json=settings)["id"])

    def file_of(self, posts: Sequence[Post]) -> Path:
        tasks = [
            {"data": {"id": post["id"], "text": post["text"]}}
            | ({"annotations": [{"result": result(post["label"])}]} if "label" in post else {})
            for post in posts
        ]
        path = self.folder / "posts.json"
        path.write_text(json.dumps(tasks, ensure_ascii=False), encoding="utf-8")
        return path

    def upload(self, project: str, path: Path) -> None:
        files = {path.name: (path.name, path.read_bytes())}
        self.session.post(f"{self.url}/api/projects/{project}/import", files=files)

    def export(self, project: str) -> int:
        return len(self.call(self.session, "GET", f"/api/projects/{project}/export?exportType=JSON"))

    def lister(self, project: str, word: str = "") -> Callable[[], tuple[list[str], int]]:
        search = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
        filters = {"conjunction": "and", "items": [search] if word else []}
        view = self.call(
            self.session, "POST", "/api/dm/views/", json={"project": project, "data": {"filters": filters}}
        )
        path = f"/api/tasks?page=1&page_size=30&view={view['id']}&project={project}"

        def listed() -> tuple[list[str], int]:
            page = self.call(self.session, "GET", path)
            return [task["data"].get("text") for task in page["tasks"]], page["total"]

        return listed

    def annotator(self, project: str, number: int) -> Callable[[], None]:
        session = self._enter("/user/signup/", f"annotator{number}@example.com")

        def next_task() -> int:
            everything = {"ordering": [], "selectedItems": {"all": False, "included": []}, "project": project}
            path = f"/api/dm/actions?id=next_task&project={project}"
            return self.call(session, "POST", path, json=everything)["id"]

        held: list[int] = []

        def label() -> None:
            answer = {"result": result("harmless"), "lead_time": 1, "project": project}
            task = held.pop() if held else next_task()
            self.call(session, "POST", f"/api/tasks/{task}/annotations?project={project}", json=answer)
            held.append(next_task())

        return label

    def open_labelling(self, page: Page, project: str) -> None:
        # This address makes the server call its makers.
        page.route("**/heidi-tips/**", lambda route: route.abort())
        page.goto(f"{self.url}/projects/{project}/data?labeling=1")
