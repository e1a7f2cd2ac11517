"""Sends every call to the installation at MIWAKE_DATA_DIR, in this process. Django must be set up.

Each is rolled back, so that it can be repeated and starts no job.
"""

import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.test import Client
from django.utils.module_loading import import_string

from annotation.models import Project, User
from annotation.sweep import CHORES
from benchmarks.million.calls import DOWNLOADS, Call, known_ids, listed_calls
from config.preloading import preload
from modeling.serving.tokens import create_token
from tests.test_permissions import URLS

REPEATS = 5
# Of repeating one call.
PATIENCE = 1.0
DROP_INS = ("openai-moderations", "perspective-analyze")


class Walker:
    def __init__(self) -> None:
        preload()
        self.client = Client(SERVER_NAME="localhost")
        self.client.force_login(User.objects.get(username="owner"))
        self.ids = known_ids(self.client.session)
        self.cookie = self.client.cookies["miwake_session"].value
        self.token = create_token(Project.objects.get(slug="forum"))[1]
        # Someone is labelling, which gives the sweep more to look at.
        self.client.post("/api/projects/forum/queue/", {"tab": "open"}, "application/json")

    def calls(self) -> Iterator[Call]:
        """The reads come first, so that no write has loaded anything for them."""
        listed = listed_calls(self.ids)
        special = {call.name for call in listed if call.ids and call.method == "GET"} | DOWNLOADS
        yield from (Call(f"GET {name}") for name in URLS if name not in special)
        yield from listed
        named = {call.name for call in listed} | DOWNLOADS
        yield from (Call(f"POST {name}") for name in URLS if name not in named)

    def time_all(self, only: str) -> Iterator[tuple[str, dict[str, Any]]]:
        answered = set()
        for call in self.calls():
            blind = call.method == "POST" and call.body is None
            if not re.search(only, call.words) or (blind and call.name in answered):
                continue
            first = self.send(call)
            if first["status"] == 405:
                continue
            answered.add(call.name)
            yield call.words, _repeated(partial(self.send, call), first)
        for chore in (each for each in CHORES if re.search(only, f"chore {each}")):
            once = partial(_measured, lambda: import_string(chore)() or 200)  # noqa: B023
            yield f"chore {chore.rpartition('.')[2]}", _repeated(once, once())

    def send(self, call: Call) -> dict[str, float]:
        body = call.body() if callable(call.body) else call.body
        as_json = (call.name.startswith("api-") or call.name in DROP_INS) and not callable(call.body)
        options: dict[str, Any] = {"content_type": "application/json"} if as_json else {}
        if call.name in DROP_INS:
            options["headers"] = {"Authorization": f"Bearer {self.token}"}
        # Signing out, and messages that nobody read, are forgotten.
        self.client.cookies.clear()
        self.client.cookies["miwake_session"] = self.cookie

        def request() -> int:
            response = getattr(self.client, call.method.lower())(
                call.address(self.ids), body or {}, **options
            )
            self.answer = response.getvalue()
            return int(response.status_code)

        return _measured(request)


def _measured(work: Callable[[], int]) -> dict[str, float]:
    queries = []

    def count(execute: Any, *arguments: Any) -> Any:
        queries.append(arguments[0])
        return execute(*arguments)

    with transaction.atomic(), connection.execute_wrapper(count):
        clock, processor = time.perf_counter(), time.process_time()
        status = work()
        clock, processor = time.perf_counter() - clock, time.process_time() - processor
        transaction.set_rollback(True)
    return {"clock": clock, "processor": processor, "queries": len(queries), "status": status}


def _repeated(once: Callable[[], dict[str, float]], first: dict[str, float]) -> dict[str, Any]:
    later: list[dict[str, float]] = []
    while len(later) < REPEATS and sum(each["clock"] for each in later) < PATIENCE:
        later.append(once())
    return {"first": first, "warm": {key: statistics.median(each[key] for each in later) for key in first}}


def walk(only: str, output: str) -> None:
    Path(output).write_text(json.dumps(dict(Walker().time_all(only))), encoding="utf-8")
