"""A real `miwake serve`, on a data folder of its own, for tests and benchmarks."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

USERNAME, PASSWORD = "owner", "a long enough password"


class Server:
    def __init__(self, folder, host="127.0.0.1", program=None, **environment):
        self.folder, self.host = Path(folder), host
        self.program = program or [sys.executable, "-P", "-m", "config"]
        inherited = {
            key: value for key, value in os.environ.items() if key not in ("DATABASE_URL", "REDIS_URL")
        }
        self.environment = {**inherited, "MIWAKE_DATA_DIR": str(self.folder / "data"), **environment}
        with socket.create_server((host, 0)) as probe:
            self.port = probe.getsockname()[1]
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
        assert self.url in self.process.stdout.readline()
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

    def sign_up(self, page, link=None, username=USERNAME):
        """Creates an account in a Playwright page: by default the first one."""
        page.goto(link or self.first_link)
        page.fill("[name=username]", username)
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.click("main button.primary")
        page.wait_for_selector("form[action='/sign-out/']")
