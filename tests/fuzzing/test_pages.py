"""Follows the pages' own links and forms, and then gives each of their fields odd values."""

from collections import deque
from dataclasses import dataclass, field
from html.parser import HTMLParser
from random import Random
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.urls import resolve

from tests.fuzzing.conftest import EFFORT, ODD_TEXTS, undone

pytestmark = pytest.mark.django_db
# They end the session, name a host to call, or import the sample.
LEFT_OUT = ("sign-out", "password", "webhook", "sample")


@dataclass
class Way:
    """A link or a form."""

    method: str
    address: str
    fields: dict[str, str]
    buttons: dict[str, str] = field(default_factory=dict)


class Ways(HTMLParser):
    def __init__(self, address, page):
        super().__init__()
        self.address, self.found, self.form = address, [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        target = next((given[key] for key in ("hx-post", "hx-get", "action", "href") if key in given), "")
        parts = urlsplit(urljoin(self.address, target))
        method = "post" if "hx-post" in given else "post" if given.get("method") == "post" else "get"
        way = Way(method, parts.path, dict(parse_qsl(parts.query)))
        if (target or tag == "form") and not (parts.netloc or parts.path.startswith(("/static/", "/api/"))):
            self.found.append(way)
            if self.form and tag != "a":
                way.fields = self.form.fields
        if tag == "form":
            self.form = way
        elif self.form and given.get("name") not in (None, "csrfmiddlewaretoken"):
            if tag == "button":
                self.form.buttons.setdefault(given["name"], given.get("value") or "")
            else:
                self.form.fields.setdefault(given["name"], given.get("value", "" if tag == "select" else "1"))
            self.chosen = given["name"]
        elif self.form and tag == "option" and not self.form.fields.get(self.chosen):
            self.form.fields[self.chosen] = given.get("value") or ""

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None


def ways_from(client, start):
    """One for each view, method and set of fields."""
    preview = client.post(f"{start}import/", {"text": "id,text,label\n1,あ,x"})["Location"]
    found, waiting = {}, deque(Way("get", address, {}) for address in ("/", start, preview))
    while waiting:
        way = waiting.popleft()
        view = resolve(way.address)
        key = view.url_name, way.method, frozenset(way.fields), frozenset(way.buttons)
        if key in found or view.url_name in LEFT_OUT or f"/p/{view.kwargs.get('slug', '')}" not in start:
            continue
        found[key] = way
        if way.method == "get":
            response = client.get(way.address, way.fields, follow=True)
            if response["Content-Type"].startswith("text/html") and not response.streaming:
                waiting += Ways(response.request["PATH_INFO"], response.text).found
    return found


def test_no_field_of_a_link_or_form_can_break_a_page(installation):
    client, random, tried, broken = installation.client, Random(0), set(), {}
    for project in installation.projects:
        for (view, method, *_), way in ways_from(client, f"/p/{project.slug}/").items():
            for name in [*way.fields, *way.buttons]:
                # More effort tries each field again in each sort of project.
                if (key := (view, method, name, EFFORT > 1 and project.task)) in tried:
                    continue
                tried.add(key)
                for odd in random.sample(ODD_TEXTS, min(2 * EFFORT, len(ODD_TEXTS))):
                    try:
                        with undone():
                            response = getattr(client, method)(way.address, way.fields | {name: odd})
                            assert response.status_code < 500
                    except Exception as error:
                        broken.setdefault(f"{method} {way.address} {name}", f"{odd[:20]!r}: {error!r:.200}")
    assert len(tried) > 150
    assert not broken, "\n".join(map(str, broken.items()))
