"""docker-compose.yml's own commands, environment and health checks, run as plain processes."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

import psycopg2
import pytest
import yaml

from annotation.sample import POSTS
from tests.conftest import missing
from tests.faults.services import private_postgres
from tests.server import Server, eventually, free_port

ROOT = Path(__file__).parents[1]
SECRETS = {"MIWAKE_SECRET_KEY": secrets.token_hex(32), "POSTGRES_PASSWORD": f"p@ss/{secrets.token_hex(8)}"}
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def compose_config(**variables):
    if not shutil.which("docker-compose"):
        missing("docker-compose is not on PATH")
    # So that a developer's own .env is not read.
    with NamedTemporaryFile() as empty:
        command = ["docker-compose", "--env-file", empty.name, "config"]
        return subprocess.run(command, cwd=ROOT, env=PATH | variables, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def services():
    done = compose_config(**SECRETS)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


class Container:
    """A service with the hosts, ports and folders of `places` in place of its own."""

    def __init__(self, service, folder, places):
        places = places | {"/data": str(folder / "data")}
        pattern = "|".join(rf"(?<![\w/]){re.escape(place)}\b" for place in places)
        self.service = json.loads(re.sub(pattern, lambda found: places[found[0]], json.dumps(service)))
        self.environment = PATH | self.service.get("environment", {})
        self.folder, self.log = folder, folder / "log"
        folder.mkdir()

    def start(self, *more):
        with self.log.open("ab") as log:
            command = [*self.service["command"], *more]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=log)

    def stop(self):
        self.process.terminate()
        return self.process.wait(120)

    def healthy(self):
        kind, *check = self.service["healthcheck"]["test"]
        done = subprocess.run(check, shell=kind == "CMD-SHELL", env=self.environment, capture_output=True)
        return done.returncode == 0

    def wait_until_healthy(self):
        eventually(lambda: self.process.poll() is not None or self.healthy(), 300)
        assert self.process.poll() is None


def set_up_as_its_image_does(url, environment):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit, cursor = True, connection.cursor()
        cursor.execute(f"CREATE DATABASE {environment['POSTGRES_DB']}")
        cursor.execute(
            f"ALTER ROLE {environment['POSTGRES_USER']} PASSWORD %s", [environment["POSTGRES_PASSWORD"]]
        )
        cursor.execute("SHOW hba_file")
        Path(cursor.fetchone()[0]).write_text("host all all all scram-sha-256\n", encoding="utf-8")
        cursor.execute("SELECT pg_reload_conf()")


def test_its_containers_start_together_and_either_worker_goes_on_from_the_others_files(services, tmp_path):
    site, redis_port = Server(tmp_path, DATABASE_URL=""), free_port()
    with private_postgres() as database, ExitStack() as running:
        postgres_port = urlsplit(database.url).port
        places = {
            "postgres://miwake@postgres": "postgres://miwake@127.0.0.1",
            "redis://redis": "redis://127.0.0.1",
            "0.0.0.0": "127.0.0.1",
            "5432": str(postgres_port),
            "6379": str(redis_port),
            "8000": str(site.port),
            "/store": str(tmp_path / "store"),
        }
        names = ["postgres", "redis", "web", "worker", "worker"]
        postgres, redis, web, one, other = (
            Container(services[name], tmp_path / f"{name}{number}", places)
            for number, name in enumerate(names)
        )
        set_up_as_its_image_does(database.url, postgres.environment)
        assert [each.healthy() for each in (postgres, redis, web, one)] == [True, False, False, False]
        redis.start("--bind", "127.0.0.1")
        running.callback(redis.stop)
        redis.wait_until_healthy()
        for each in (web, one, other):
            each.start()
            running.callback(each.stop)
        for each in (web, one, other):
            each.wait_until_healthy()

        link = web.log.read_text(encoding="utf-8").split()[-1]
        assert link.startswith(f"http://localhost:{site.port}/join/")
        session, project = site.session(link.replace("localhost", "127.0.0.1")), f"{site.url}/api/projects/x"
        session.post(f"{site.url}/api/projects/", json={"name": "x"})
        upload = {"file": (POSTS.name, POSTS.read_bytes())}
        site.finish(session, "x", session.post(f"{project}/imports/", files=upload))

        assert other.stop() == 0
        site.finish(session, "x", session.post(f"{project}/runs/", json={"method": "naive-bayes"}))
        assert one.stop() == 0
        other.start()
        site.finish(session, "x", session.post(f"{project}/runs/1/again/"))
        assert session.post(f"{project}/score/", json={"text": "今日は晴れ"}).json()["run"] == 1

        os.utime(one.folder / "data/worker.alive", (0, 0))
        assert not one.healthy()
        one.environment["MIWAKE_SECRET_KEY"] = "another"
        one.start()
        assert one.process.wait(120) == 1


@pytest.mark.parametrize("absent", SECRETS)
def test_no_secret_has_a_default(absent):
    done = compose_config(**{name: value for name, value in SECRETS.items() if name != absent})
    assert (done.returncode != 0, ".env" in done.stderr) == (True, True)


def test_only_the_web_server_is_offered_and_only_to_this_machine(services):
    (port,) = (port for service in services.values() for port in service.get("ports", []))
    assert "127.0.0.1" in str(port)


def test_the_image_is_not_roots_and_has_the_web_servers_health_check(services):
    dockerfile = (ROOT / "Dockerfile").read_text(encoding="utf-8")
    assert re.findall(r"^USER (\d+)", dockerfile, re.MULTILINE) == ["10001"]
    assert json.dumps(services["web"]["healthcheck"]["test"][1:]) in dockerfile
