"""A real `miwake serve`, on a data folder of its own, for tests and benchmarks."""

import os
import re
import secrets
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import requests

USERNAME, PASSWORD = "owner", "a long enough password"


def eventually(read, seconds=120):
    """Polls until `read` gives something true, and returns it."""
    deadline = time.monotonic() + seconds
    while not (value := read()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def free_port(host="127.0.0.1"):
    with socket.create_server((host, 0)) as probe:
        return probe.getsockname()[1]


def new_database(url):
    """An empty PostgreSQL database beside the one at `url`."""
    name = f"miwake_test_{secrets.token_hex(6)}"
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
    return urlsplit(url)._replace(path=f"/{name}").geturl()


class Server:
    def __init__(self, folder, host="127.0.0.1", program=None, **environment):
        self.folder, self.host = Path(folder), host
        self.program = program or [sys.executable, "-P", "-m", "config"]
        self.environment = {**os.environ, "MIWAKE_DATA_DIR": str(self.folder / "data"), **environment}
        if self.environment.get("DATABASE_URL"):
            self.environment["DATABASE_URL"] = new_database(self.environment["DATABASE_URL"])
        self.port = free_port(host)
        self.url = f"http://{host}:{self.port}"
        self.process = self.first_link = None

    def start(self):
        self.process = subprocess.Popen(
            [*self.program, "serve", "--host", self.host, "--port", str(self.port)],
            env=self.environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self.environment.get("MIWAKE_URL", self.url) in self.process.stdout.readline()
        if self.first_link is None:
            self.first_link = re.search(r"http\S+", self.process.stdout.readline())[0]
        return self

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def command(self, *arguments, input=None):
        """Runs a `miwake` command on the same data, and returns its output."""
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            input=input,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def session(self, link=None, username=USERNAME):
        """Creates an account, by default the first one, and returns an HTTP session signed in to it."""
        session, link = requests.Session(), link or self.first_link
        session.trust_env = False
        session.get(link)
        fields = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
        session.post(link, {**fields, "csrfmiddlewaretoken": session.cookies["miwake_csrf"]})
        session.headers["X-CSRFToken"] = session.cookies["miwake_csrf"]
        return session

    def finish(self, session, slug, queued):
        """Waits for the job that the API answered with, and returns it."""
        assert queued.ok, queued.text
        address = f"{self.url}/api/projects/{slug}/jobs/{queued.json()['id']}/"
        job = eventually(lambda: (found := session.get(address).json())["finished"] and found, 300)
        assert job["state"] == "done", job
        return job

    def invite(self, owner, slug, role=10):
        page = owner.post(f"{self.url}/p/{slug}/settings/members/", {"role": role}).text
        return re.search(r'value="(http\S+/join/\S+)"', page)[1]

    def sign_up(self, page, link=None, username=USERNAME):
        """Creates an account in a Playwright page: by default the first one."""
        page.goto(link or self.first_link)
        page.fill("[name=username]", username)
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.click("main button.primary")
        page.wait_for_selector("form[action='/sign-out/']")
