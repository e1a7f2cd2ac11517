import json
import os
import shutil
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect, sync_playwright

from tests.server import Server

hypothesis_settings.register_profile("miwake", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("miwake")
expect.set_options(timeout=30_000)


def missing(reason):
    """CI installs everything, so there an absent program or corpus is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        missing("the public corpora are not in ../shared")
    return folder


@pytest.fixture
def project(db):
    """An empty project of the task `harmful`."""
    from annotation.projects import create_project

    return create_project("forum", "harmful")


@pytest.fixture
def member(project):
    """Makes a member of `project` with a role, and returns a signed-in client that has them as `.user`."""
    from django.test import Client

    from annotation.models import User

    numbers = count(1)

    def make(role):
        client = Client()
        client.user = User.objects.create_user(f"{role.name.lower()}{next(numbers)}")
        project.memberships.create(user=client.user, role=role)
        client.force_login(client.user)
        return client

    return make


@pytest.fixture
def add_posts(project, tmp_path):
    """Imports rows (or that many unlabelled posts) into `project`, and returns all its item ids."""
    from annotation.importing import import_file
    from annotation.models import Item

    files = count()

    def add(rows):
        if isinstance(rows, int):
            rows = [{"id": f"p{number}", "text": f"投稿 {number}"} for number in range(rows)]
        path = tmp_path / f"posts{next(files)}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        import_file(project, path)
        project.refresh_from_db()
        return list(Item.objects.of(project).order_by("id").values_list("id", flat=True))

    return add


@pytest.fixture
def turn(project):
    """Sends answers to the queue as a client, and returns the reply."""

    def send(client, *answers, **fields):
        body = {"answers": answers, **fields}
        response = client.post(f"/api/projects/{project.slug}/queue/", body, "application/json")
        assert response.status_code == 200, response.content
        return response.json()

    return send


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Keep browser tests in modules of their own: Django refuses to query while Playwright's loop runs."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        missing("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server):
    """An English page, signed in to `server` as its administrator. A script error fails the test."""
    errors = []
    with browser.new_context(base_url=server.url, locale="en-GB") as context:
        context.on("weberror", lambda error: errors.append(error.error.message))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
        )
        page = context.new_page()
        server.sign_up(page)
        yield page
    assert errors == []
