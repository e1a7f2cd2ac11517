"""A real server with real workers, whose jobs a test can hold at the gates of `gates.py`."""

import html
import json
import sqlite3
import subprocess
from contextlib import closing

import psutil
import psycopg2

from annotation.sample import POSTS
from tests.server import Server, eventually

ROWS = 5000
JAPANESE = {"Accept-Language": "ja"}


def posts(count, prefix="p"):
    rows = ({"id": f"{prefix}{number}", "text": f"投稿 {prefix}{number}"} for number in range(count))
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


class Installation(Server):
    def __init__(self, folder, own_worker=True, **environment):
        self.gates, self.workers = folder / "gates", []
        self.gates.mkdir()
        if not own_worker:
            (self.gates / "no worker in serve").touch()
        hooks = {"CELERY_CONFIG_MODULE": "tests.faults.gates", "GATES": str(self.gates)}
        super().__init__(folder, OMP_NUM_THREADS="1", **hooks, **environment)

    def __enter__(self):
        self.start()
        try:
            self.owner = self.session()
        except BaseException:
            self.stop()
            raise
        # A kept connection would outlive a killed server.
        self.owner.headers["Connection"] = "close"
        return self

    def __exit__(self, *error):
        for worker in self.workers:
            worker.kill()
            worker.wait()
        self.stop()

    def add_worker(self):
        worker = subprocess.Popen([*self.program, "worker"], env=self.environment, cwd=self.folder)
        self.workers.append(worker)
        return worker

    def hold(self, gate, attempt=1):
        (self.gates / f"hold {gate} {attempt}").touch()

    def release(self, gate, attempt=1):
        (self.gates / f"hold {gate} {attempt}").unlink()

    def marks(self, event, name, attempt="*", job="*"):
        """The ids of the processes in which that has happened, once for each job."""
        return [int(mark.name.split()[-1]) for mark in self.gates.glob(f"{event} {name} {attempt} {job} *")]

    def held(self, gate, job, attempt=1):
        """Waits until the job stands at the gate, and returns its worker."""
        return psutil.Process(eventually(lambda: self.marks("reached", gate, attempt, job["id"]))[0])

    def get(self, path, **options):
        return self.owner.get(self.url + path, timeout=120, **options)

    def post(self, path, **options):
        return self.owner.post(self.url + path, timeout=120, **options)

    def add_project(self, slug, content=None):
        """With the labelled sample posts, unless `content` is given."""
        assert self.post("/api/projects/", json={"name": slug, "task": "harmful"}).ok
        assert self.outcome(self.start_import(slug, content or POSTS.read_bytes()))["state"] == "done"

    def upload(self, slug, content, **options):
        return self.post(
            f"/api/projects/{slug}/imports/", files={"file": ("posts.jsonl", content)}, **options
        )

    def start_import(self, slug, content=None):
        return self._queued(slug, self.upload(slug, content or posts(ROWS, "new")))

    def start_run(self, slug):
        return self._queued(slug, self.post(f"/api/projects/{slug}/runs/", json={"method": "naive-bayes"}))

    def _queued(self, slug, response):
        assert response.status_code == 202, response.text
        return {"id": response.json()["id"], "path": f"/api/projects/{slug}/jobs/{response.json()['id']}/"}

    def status(self, job, **options):
        return self.get(job["path"], **options).json()

    def outcome(self, job):
        eventually(lambda: self.status(job).get("finished"), 300)
        return self.status(job)

    def exported_ids(self, slug):
        lines = self.get(f"/api/projects/{slug}/export/").content.splitlines()
        return [json.loads(line)["id"] for line in lines]

    def score(self, slug):
        return self.post(f"/api/projects/{slug}/score/", json={"text": "こんにちは"})

    def rows(self, query):
        """Reads the database itself, to see what no page shows."""
        url = self.environment.get("DATABASE_URL")
        with closing(
            psycopg2.connect(url) if url else sqlite3.connect(self.sqlite_file, timeout=60)
        ) as connection:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall()

    @property
    def sqlite_file(self):
        return self.folder / "data" / "miwake.sqlite3"

    def unpublished_posts(self):
        sources = "SELECT id FROM annotation_source WHERE NOT finished"
        return self.rows(f"SELECT COUNT(*) FROM annotation_post WHERE source_id IN ({sources})")[0][0]

    def assert_unavailable(self, key, english, japanese, send, path):
        """The page at `path` and the health check both name the outage."""
        for headers, sentence in [({}, english), (JAPANESE, japanese)]:
            page = send(path, headers=headers)
            assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
            assert sentence in html.unescape(page.text)
        health = self.get("/healthz")
        assert (health.status_code, health.json()["status"]) == (503, key)

    def assert_imported_once(self, slug, job):
        assert self.outcome(job)["state"] == "done"
        new = [name for name in self.exported_ids(slug) if name.startswith("new")]
        assert new == [f"new{number}" for number in range(ROWS)]
        assert self.rows("SELECT COUNT(*) FROM annotation_post WHERE external_id LIKE 'new%'") == [(ROWS,)]

    def assert_trained_once(self, slug, job):
        assert self.outcome(job)["result"] == {"run": 1}
        assert self.get(f"/api/projects/{slug}/runs/2/").status_code == 404
        assert self.score(slug).status_code == 200
