"""Fills a real server with a project of each task, and walks its pages in a browser."""

import json
from collections import deque
from importlib.resources import files
from urllib.parse import urldefrag, urlsplit

from django.urls import resolve

from tests.modeling.attribution import corpus as authors
from tests.modeling.pair_pages import forum as accounts
from tests.server import eventually

# Addresses that answer a GET with a file, JSON, a redirect or a part of a page.
NOT_PAGES = {
    *("new-scoring-token", "openai-moderations", "perspective-analyze", "set-language"),
    *("dataset", "export-lexicon", "health", "model-file", "perspective-discovery", "run-file", "schema"),
    *("job", "pair-habits", "retrain-ended", "run-history", "similar-items", "review-cases"),
    *("current-guidelines", "guideline-version", "run-harmless", "run-random-sample", "word-list-matches"),
}
# The pages that look different for each task.
BY_TASK = {
    *("project", "label", "browse", "item-history", "import", "labels"),
    *("dashboard", "run-items", "run-suspects", "run-try"),
}
SETTLED = (
    """() => !document.querySelector(".htmx-request, .chart:not(.drawn), #swagger-ui:not(:has(.opblock))")"""
)


class Installation:
    """`typed` is given the name and the text of each field that a user would type, and returns its text."""

    def __init__(self, server, typed=lambda field, text: text):
        self.server, self.typed = server, typed
        self.owner = server.session()
        # Pages that no link leads to.
        self.addresses = ["/"]
        self._posts()
        self._sentences()
        self._pairs()
        self._attribution()
        self._project("empty", "toxicity")

    def context(self, browser, **options):
        """A browser's context, signed in as the owner."""
        context = browser.new_context(base_url=self.server.url, **options)
        cookies = self.owner.cookies.items()
        context.add_cookies(
            [{"name": name, "value": value, "url": self.server.url} for name, value in cookies]
        )
        return context

    def call(self, method, address, **options):
        response = self.owner.request(method, self.server.url + address, **options)
        assert response.ok, (address, response.text[:2000])
        return response

    def api(self, slug, address, body=None, method="POST"):
        response = self.call(method, f"/api/projects/{slug}/{address}", json=body)
        return response.json() if response.content else None

    def finish(self, slug, job):
        def ended():
            now = self.api(slug, f"jobs/{job['id']}/", method="GET")
            return now["state"] not in ("queued", "running") and now

        job = eventually(ended, 600)
        assert job["state"] == "done", job
        return job

    def _project(self, name, task, rows=()):
        body = {"name": self.typed("project", name), "task": task}
        slug = self.call("POST", "/api/projects/", json=body).json()["slug"]
        if rows:
            self._import(slug, rows)
        return slug

    def _import(self, slug, rows):
        upload = {"file": (self.typed("file", "posts") + ".jsonl", "\n".join(map(json.dumps, rows)))}
        job = self.finish(slug, self.call("POST", f"/api/projects/{slug}/imports/", files=upload).json())
        self.addresses.append(f"/p/{slug}/import/{job['id']}/")

    def _train(self, slug, method, **parameters):
        self.finish(slug, self.api(slug, "runs/", {"method": method, "parameters": parameters}))

    def _row(self, number, row):
        fields = {key: self.typed(key, row[key]) for key in ("text", "thread", "author") if key in row}
        return {**row, **fields, "id": self.typed("id", str(number)), self.typed("column", "board"): "news"}

    def _posts(self):
        [sample] = files("annotation").joinpath("samples").glob("*.jsonl")
        rows = [json.loads(line) for line in sample.read_text("utf-8").splitlines()]
        rows = [self._row(number, row) for number, row in enumerate(rows)]
        people = [self.typed("annotator", name) for name in ("first", "second")]
        votes = [
            {**row, "annotator": name, "label": "harmful" if number % (2 + at) else "harmless"}
            for number, row in enumerate([row for row in rows if not row["label"]][:12])
            for at, name in enumerate(people)
        ]
        voted = {vote["id"] for vote in votes}
        slug = self._project("posts", "harmful", [row for row in rows if row["id"] not in voted])
        self.slug = slug
        self.api(slug, "overlap/", {"annotations_per_item": 2}, "PATCH")
        self._import(slug, votes)
        self.api(slug, "guidelines/", {"text": self.typed("guideline", "Abuse is harmful.")}, "PUT")
        self.api(slug, "labels/", {"key": "spam", "name_en": self.typed("label", "Spam")})
        harmful = self.api(slug, "labels/", method="GET")[0]["id"]
        self.api(slug, f"labels/{harmful}/", {"name_en": self.typed("label", "Harmful")}, "PATCH")
        self.api(slug, f"labels/{harmful}/words/", {"words": ["バカ", self.typed("word", "アホ")]}, "PUT")
        member = self.api(slug, "members/", {"name": self.typed("member", "member"), "role": "annotator"})
        item = self.api(slug, "queue/", {"tab": "tour"})["cards"][0]["item"]
        answer = {"item": item, "label": "harmful", "flagged": True, "note": self.typed("note", "A joke?")}
        self.api(slug, "queue/", {"tab": "tour", "answers": [answer], "closing": True})
        self.api(slug, "gold/", {"count": 3})

        self._train(slug, "naive-bayes")
        self._train(slug, "auto")
        self.api(slug, "comparisons/", {"methods": ["naive-bayes", "graham"]})
        curve = self.finish(slug, self.api(slug, "learning-curves/", {"method": "naive-bayes"}))
        search = self.finish(slug, self.api(slug, "order/searches/", {"words": ["バカ"]}))
        self.api(slug, "filter/", {"held": ["harmful"]}, "PATCH")
        self.api(slug, "filter/tokens/", {"name": self.typed("token", "forum")})
        held = [row for row in rows if row["label"] == "harmful"][:5]
        posts = [{"id": f"live {row['id']}", "text": row["text"]} for row in held]
        self.api(slug, "submissions/", {"posts": posts})
        # It is refused while any of the jobs that follow a run is still going.
        erasures = f"{self.server.url}/api/projects/{slug}/erasures/"
        erased = {"post": votes[-1]["id"], "confirm": True}
        erasure = eventually(lambda: self.owner.post(erasures, json=erased), 600).json()
        upload = {"files": (self.typed("file", "more") + ".jsonl", json.dumps(self._row(-1, rows[0])))}
        self.addresses += [
            self.call("POST", f"/p/{slug}/import/", files=upload).url,
            f"/p/{slug}/settings/erase/{erasure['id']}/",
            member["link"],
            f"/p/{slug}/learning-curve/{curve['id']}/",
            f"/p/{slug}/team/order/search/{search['id']}/",
            self.server.invite(self.owner, slug),
        ]

    def _sentences(self):
        written = {
            "none": "{}は今日も静かでした。",
            "slander": "{}の担当は無能だ。",
            "sarcasm": "{}が止まるとは、さすが一流ですね。",
        }
        rows = [
            {"text": text.format(topic + place), "label": label}
            for label, text in written.items()
            for topic in accounts.TOPICS
            for place in ("の会", "の店")
        ] + [{"text": "また遅れた。さすが一流ですね。もう乗らない。"}]
        slug = self._project("sentences", "sarcasm-slander", [self._row(*row) for row in enumerate(rows)])
        self._train(slug, "sarcasm-patterns")

    def _pairs(self):
        rows = [{"author": f"user{a}", "text": accounts.post(a, n)} for a in range(30) for n in range(8)]
        slug = self._project("pairs", "author-pair", [self._row(*row) for row in enumerate(rows)])
        self.api(slug, "pairs/", {"count": 4, "min_length": 60})
        self._train(slug, "auto", **accounts.SMALL)
        self.finish(slug, self.api(slug, "scan/"))
        self.addresses += [f"/p/{slug}/runs/1/cases/"]

    def _attribution(self):
        rows = [self._row(*row) for row in enumerate(authors.rows())]
        self._train(self._project("authors", "attribution", rows), "auto")


def walk(page, addresses):
    """Opens each kind of page that the addresses lead to. Yields its names, as asked for and as reached."""
    waiting, seen = deque(addresses), set()
    while waiting:
        address = waiting.popleft()
        name, _ = place = _place(address)
        if place in seen or not is_page(name):
            continue
        assert page.goto(address).ok, address
        page.wait_for_function(SETTLED)
        seen |= {place, _place(page.url)}
        links = page.eval_on_selector_all(
            "a[href]", "all => all.filter(a => a.origin === location.origin).map(a => a.href)"
        )
        waiting.extend(urldefrag(link).url for link in links if "/static/" not in link)
        yield {name, _place(page.url)[0]}


def is_page(name):
    return name == "api-docs" or not (name in NOT_PAGES or name.startswith("api-"))


def _place(address):
    match = resolve(urlsplit(address).path)
    return match.url_name, match.kwargs.get("slug") if match.url_name in BY_TASK else None
