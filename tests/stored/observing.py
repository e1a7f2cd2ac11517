"""What a user sees of the stored installation, as JSON.

MIWAKE_DATA_DIR=FOLDER python -m tests.stored.observing TOKEN SCORING_TOKEN
"""

import json
import os
import re
import sys
from html import unescape

import django

PASSWORD = "a long enough password"
TEXTS = ["あの店の店員は馬鹿だと思う", "新しい先生は親切だよね。さすが天才ですね", "でも、電車は料理です♪"]
ERASED = {"id": "gone", "text": "この投稿は消されたので、もう取り込まれてはならない"}
EXPORTS = ["", "content=annotations", "pseudonyms=true"]
PAGES = ["", "browse/", "label/", "review/", "dashboard/", "import/", "export/", "settings/members/"]
FORUM_CALLS = ["gold/", "guidelines/", "overlap/", "agreement/", "filter/", "goal/", "rulings/", "members/"]


class Caller:
    def __init__(self, token):
        from django.test import Client

        self.client = Client(headers={"Authorization": f"Bearer {token}"}, SERVER_NAME="localhost")

    def __call__(self, method, address, body=None):
        response = getattr(self.client, method)(
            f"/api/projects/{address}", body, content_type="application/json"
        )
        content = response.getvalue().decode()
        assert response.status_code < 300, (address, content)
        if response.streaming:
            return [json.loads(line) for line in content.splitlines()]
        return json.loads(content or "null")


def observe(token, scoring_token):
    from django.test import Client

    call, browser = Caller(token), Client(SERVER_NAME="localhost")
    assert browser.login(username="owner", password=PASSWORD)

    def page(address):
        response = browser.get(address, follow=True)
        assert response.status_code == 200, address
        return unescape(response.content.decode())

    seen = {}
    for slug in ("forum", "sentences", "pairs", "authors"):
        for address in ["labels/", "runs/", *(f"export/?format=jsonl&{each}" for each in EXPORTS)]:
            seen[f"{slug}/{address}"] = call("get", f"{slug}/{address}")
        for address in PAGES:
            page(f"/p/{slug}/{address}")
        for run in seen[f"{slug}/runs/"]:
            # Sentences of the interface may be reworded.
            for worded in ("notes", "decision", "report"):
                del run[worded]
            at = f"{slug}/runs/{run['number']}/"
            seen[f"page of {at}"] = re.findall(r"<strong>([\d.,%]+)</strong>", page(f"/p/{at}"))[:3]
            page(f"/p/{at}take/")
            if slug != "authors":
                page(f"/p/{at}items/")
                asked = {"references": TEXTS[:2]} if slug == "pairs" else {}
                seen[f"{at}try/"] = [call("post", f"{at}try/", {"text": text, **asked}) for text in TEXTS]
    seen["who wrote"] = call("post", "authors/who-wrote/", {"text": TEXTS[2] * 8})
    for address in FORUM_CALLS:
        seen[f"forum/{address}"] = call("get", f"forum/{address}")
    for item in (1, 2, 3):
        seen[f"history of {item}"] = call("get", f"forum/items/{item}/history/")
    forum = Caller(scoring_token)
    seen["filter"] = forum("post", "forum/score/", {"texts": TEXTS})
    seen["erased"] = forum("post", "forum/submissions/", ERASED)["submission"]
    return seen


def set_up():
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()


if __name__ == "__main__":
    set_up()
    from annotation.management.base import prepare_database

    prepare_database()
    print(json.dumps(observe(*sys.argv[1:])))
