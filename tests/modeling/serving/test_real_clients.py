"""The official clients, against a real server."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import httplib2
import openai
import pytest
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError
from openai.types import ModerationCreateResponse

from tests.modeling.corpus import posts
from tests.modeling.serving.test_scoring_api import KIND, RUDE
from tests.server import Server, eventually


class Site:
    def __init__(self, server):
        self.server, self.owner = server, server.session()
        self.api = f"{server.url}/api/projects/forum"
        self.owner.post(f"{server.url}/api/projects/", json={"name": "forum", "task": "harmful"})
        rows = "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in posts())
        self.finish(self.owner.post(f"{self.api}/imports/", files={"file": ("posts.jsonl", rows)}))
        for method in ("linear", "naive-bayes"):
            self.finish(self.owner.post(f"{self.api}/runs/", json={"method": method}))

    def finish(self, response):
        eventually(lambda: self.owner.get(f"{self.api}/jobs/{response.json()['id']}/").json()["finished"])

    def token(self, **fields):
        return self.owner.post(f"{self.api}/filter/tokens/", json=fields).json()["token"]

    def openai(self, token):
        return openai.OpenAI(base_url=f"{self.server.url}/v1", api_key=token, max_retries=0)

    def perspective(self, token):
        return build(
            "commentanalyzer",
            "v1alpha1",
            http=httplib2.Http(proxy_info=None),
            developerKey=token,
            discoveryServiceUrl=f"{self.server.url}/$discovery/rest?version=v1alpha1",
            static_discovery=False,
        )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Server(tmp_path_factory.mktemp("site")) as server:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        yield Site(server)


def test_openais_client_flags_what_is_held(site):
    client = site.openai(site.token())
    raw = client.moderations.with_raw_response.create(input=[RUDE, KIND], model="omni-moderation-latest")
    answer = ModerationCreateResponse.model_validate_json(raw.text, strict=True)
    assert [each.flagged for each in answer.results] == [True, False]
    assert client.moderations.create(input=RUDE).results[0].flagged


def test_openais_client_raises_its_own_errors(site):
    with pytest.raises(openai.AuthenticationError) as refused:
        site.openai("sk-wrong").moderations.create(input=RUDE)
    assert refused.value.code == "invalid_api_key"
    limited = site.openai(site.token(posts_a_minute=1))
    with pytest.raises(openai.BadRequestError, match="empty"):
        limited.moderations.create(input="")
    with pytest.raises(openai.RateLimitError):
        limited.moderations.create(input=RUDE)


def test_googles_client_is_built_from_the_discovery_document(site):
    body = {"comment": {"text": RUDE}, "requestedAttributes": {"TOXICITY": {}}, "clientToken": "post-7"}
    with site.perspective(site.token()) as client:
        answer = client.comments().analyze(body=body).execute()
        with pytest.raises(HttpError, match="Unknown requested attribute: THREAT") as refused:
            client.comments().analyze(body=body | {"requestedAttributes": {"THREAT": {}}}).execute()
    own = site.owner.post(f"{site.api}/score/", json={"text": RUDE}).json()
    score = {"value": pytest.approx(own["scores"]["harmful"]), "type": "PROBABILITY"}
    toxicity = {"summaryScore": score, "spanScores": [{"begin": 0, "end": 10, "score": score}]}
    assert answer == {"attributeScores": {"TOXICITY": toxicity}, "languages": ["ja"], "clientToken": "post-7"}
    assert refused.value.status_code == 400


def test_the_python_calls_on_the_page_run_as_they_are(site, capsys):
    page = site.owner.post(f"{site.server.url}/p/forum/filter/tokens/", {"posts_a_minute": 100}).text
    for code in re.findall(r"<textarea[^>]*>(.*?)</textarea>", page, re.DOTALL)[2:]:
        exec(unescape(code), {})
    flagged, scores = capsys.readouterr().out.splitlines()
    assert flagged in ("True", "False")
    assert "summaryScore" in scores


def test_no_request_fails_while_another_run_is_activated(site):
    client = site.openai(site.token())

    def ask():
        return client.moderations.create(input=RUDE)

    assert ask().model == "miwake-run-1"
    with ThreadPoolExecutor(6) as pool:
        asked = [pool.submit(eventually, lambda: ask().model == "miwake-run-2") for _ in range(6)]
        site.owner.post(f"{site.api}/runs/2/activate/").raise_for_status()
    assert all(each.result() for each in asked)
