import threading
import time
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from annotation.labels import LabelDetails, add_label, edit_label
from annotation.messages import Refusal
from annotation.models import Post, Role
from annotation.projects import create_project
from modeling.dashboard.thresholds import save_thresholds
from modeling.methods import storage
from modeling.models.filters import ScoringToken
from modeling.runs.activation import activate
from modeling.runs.training import train_now
from modeling.serving import tokens
from modeling.serving.choices import change_filter
from modeling.serving.joining import Joiner
from modeling.serving.scoring import Scorer
from modeling.serving.screening import Incoming, screen
from modeling.serving.warming import warm
from modeling.word_lists import save_words
from tests.modeling.corpus import add_posts, posts
from tests.server import eventually

RUDE, KIND = "あの監督は無能だよね", "あの監督は親切だよね"


def score(client, slug="forum", **body):
    return client.post(f"/api/projects/{slug}/score/", body, "application/json")


def bearer(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_one_text_gets_one_result_and_a_batch_gets_them_in_order(forum, run):
    one, batch = score(forum, text=RUDE).json(), score(forum, texts=[KIND, {"text": RUDE}]).json()
    assert (one["label"], one["action"], one["run"], one["measured"]) == ("harmful", "hold", 1, True)
    assert (one["risk"], one["reasons"][0]["text"]) == (one["scores"]["harmful"], "無能")
    assert (batch["run"], [each["action"] for each in batch["results"]]) == (1, ["allow", "hold"])


def test_a_request_takes_two_queries_and_stores_nothing(forum, run, django_assert_num_queries):
    score(forum, text=KIND)
    with django_assert_num_queries(2) as asked:
        assert score(forum, text=RUDE).status_code == 200
    assert all(query["sql"].split()[0] == "SELECT" and RUDE not in query["sql"] for query in asked)
    assert Post.objects.count() == 90


def test_every_kind_of_change_reaches_the_next_request(project, forum, run):
    def answer():
        found = score(forum, text=RUDE).json()
        return found["run"], found["label"], found["action"]

    assert answer() == (1, "harmful", "hold")
    save_thresholds(run, [1, 1e-30])
    assert answer() == (1, "harmless", "allow")
    activate(train_now(project, "naive-bayes"))
    assert answer() == (2, "harmful", "hold")
    edit_label(project.labels.get(key="harmful"), LabelDetails("rude", harmful=True))
    assert answer() == (2, "rude", "hold")
    change_filter(project, held=[project.labels.get(key="harmless")])
    assert answer() == (2, "rude", "allow")


def test_the_word_list_holds_posts_unmeasured_until_there_is_a_model(project, forum, listed):
    held, allowed = score(forum, texts=["お前はﾊﾞｶだ", "夏のバカンス"]).json()["results"]
    assert (held["action"], held["measured"], held["run"], held["scores"]) == ("hold", False, None, {})
    assert held["reasons"] == [{"text": "ﾊﾞｶ", "start": 3, "end": 6, "weight": 1}]
    assert (allowed["action"], allowed["label"], allowed["risk"]) == ("allow", None, 0)
    save_words(project.labels.get(key="harmful"), ["バカンス"])
    assert score(forum, text="夏のバカンス").json()["action"] == "hold"
    add_posts(project, posts())
    train_now(project, "linear")
    assert score(forum, text=RUDE).json()["run"] == 1


def test_watching_holds_nothing_and_needs_nothing_to_score_with(project, forum):
    with pytest.raises(Refusal, match="no model yet"):
        screen(project, [RUDE])
    change_filter(project, watch_only=True)
    assert [(each.action, each.verdict) for each in screen(project, [RUDE])] == [("allow", None)]
    assert score(forum, text=RUDE).status_code == 422
    save_words(project.labels.get(key="harmful"), ["無能"])
    assert [(each.action, each.verdict) for each in screen(project, [RUDE])] == [("allow", "hold")]


def test_a_project_that_holds_no_label_never_says_allow(db):
    project = create_project("reviews", "custom")
    keys = {
        "harmful": add_label(project, LabelDetails("1")),
        "harmless": add_label(project, LabelDetails("0")),
    }
    add_posts(project, [(text, keys[key].key) for text, key in posts()])
    train_now(project, "linear")
    answer = score(bearer(tokens.create_token(project)[1]), "reviews", text=RUDE).json()
    assert (answer["label"], answer["action"]) == ("1", None)
    assert "holds no label" in answer["warning"]
    with pytest.raises(Refusal, match="holds no label"):
        screen(project, [RUDE])
    change_filter(project, held=[keys["harmful"]])
    assert screen(project, [RUDE])[0].action == "hold"


def test_a_post_is_held_for_its_worst_sentence_with_places_in_the_whole_text(db):
    project = create_project("blog", "sarcasm-slander")
    keys = {"harmful": "slander", "harmless": "none"}
    add_posts(project, [(text, keys[key]) for text, key in posts()])
    train_now(project, "linear")
    text = f"😀{KIND}。\n{RUDE}。{KIND}"
    (found,) = screen(project, [text])
    assert [(each.start, each.end, each.label) for each in found.sentences] == [
        (0, 12, "none"),
        (13, 24, "slander"),
        (24, 34, "none"),
    ]
    assert (found.action, found.scores) == ("hold", found.sentences[1].scores)
    assert text[found.reasons[0].start : found.reasons[0].end] == "無能"
    assert len(screen(project, [">>1"])[0].sentences) == 1
    with pytest.raises(Refusal, match="sentences"):
        screen(project, ["あ。" * 20_001])


def test_context_makes_praise_sarcastic(db):
    project = create_project("blog", "sarcasm-slander")
    add_posts(project, [("さすがですね。", None)])
    train_now(project, "sarcasm-patterns")
    asked = [
        "さすがですね。",
        Incoming("さすがですね。", before="こんにちは。また商品が壊れていて最悪です。"),
    ]
    assert [each.action for each in screen(project, asked)] == ["allow", "hold"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 400, "either"),
        ({"texts": []}, 400, "either"),
        ({"text": "a", "texts": ["a"]}, 400, "either"),
        ({"text": 5}, 400, "string"),
        ({"texts": [None]}, 400, "string"),
        ({"text": "a", "context": ["b"]}, 400, "context"),
        ({"texts": ["a"], "context": "b"}, 400, "its own context"),
        ({"texts": ["a", " \n"]}, 422, "Text 2 is empty"),
        ({"texts": ["a"] * 1001}, 422, "1000 texts"),
        ({"text": "a", "context": "a" * 1_000_000}, 422, "1000000 characters"),
        ({"text": "a" * 2**24}, 413, "16 MB"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(forum, listed, body, status, cause):
    response = score(forum, **body)
    assert (response.status_code, cause in response.text) == (status, True)


@pytest.mark.parametrize("body", [b"{", b"\xff", b"[]", b"null", b"[" * 100_000], ids=range(5))
def test_a_body_that_is_no_json_object_is_refused(forum, listed, body):
    assert forum.post("/api/projects/forum/score/", body, "application/json").status_code == 400


def test_a_nul_or_half_an_emoji_does_not_get_a_post_past_the_filter(forum, run):
    assert score(forum, text=f"\0{RUDE}\ud83d").json()["action"] == "hold"


def test_a_failure_logs_no_text(forum, run, monkeypatch, caplog):
    monkeypatch.setattr(Scorer, "score", lambda self, texts: {}[texts[0].original])
    assert score(forum, text=RUDE).status_code == 500
    assert "KeyError" in caplog.text
    assert RUDE not in caplog.text


def test_a_token_is_stored_hashed_and_opens_nothing_else(project, listed):
    secret = tokens.create_token(project)[1]
    create_project("other", "harmful")
    assert secret[:-4] not in str(list(ScoringToken.objects.values()))
    assert score(bearer(secret), "other", text=RUDE).status_code == 404
    for address in ("export/", "items/", "filter/", "filter/tokens/"):
        assert bearer(secret).get(f"/api/projects/forum/{address}").status_code == 401


def test_the_command_prints_lists_and_revokes_tokens(project, listed):
    def token(*arguments):
        output = StringIO()
        call_command("token", "--project", "forum", *arguments, stdout=output)
        return output.getvalue().strip()

    forum = bearer(token("--name", "掲示板"))
    assert score(forum, text=RUDE).status_code == 200
    number, _, limit, name = token("--list").split("\t")
    assert (limit, name) == ("1000000", "掲示板")
    token("--revoke", number)
    assert score(forum, text=RUDE).status_code == 401
    for arguments in (["--revoke", number], ["--limit", "0"], ["--name", "x" * 101]):
        with pytest.raises(CommandError):
            token(*arguments)


def test_the_limit_counts_posts_and_says_when_to_return(project, listed, member, monkeypatch):
    clock = [time.monotonic()]
    monkeypatch.setattr(tokens.time, "monotonic", lambda: clock[0])
    limited, other = (bearer(tokens.create_token(project, posts_a_minute=4)[1]) for _ in range(2))
    assert [score(limited, texts=[RUDE] * 2).status_code for _ in range(3)] == [200, 200, 429]
    assert score(limited, text=RUDE)["Retry-After"] == "15"
    assert [score(each, text=RUDE).status_code for each in (other, member(Role.RESEARCHER))] == [200, 200]
    clock[0] += 15.1
    assert [score(limited, text=RUDE).status_code for _ in range(2)] == [200, 429]


def test_the_previous_run_answers_while_a_slow_model_is_read_once(project, forum, run, settings, monkeypatch):
    read, reads, release = storage.load_model, [], threading.Event()
    assert score(forum, text=RUDE).json()["run"] == 1
    activate(train_now(project, "naive-bayes"))
    settings.MODEL_PATIENCE = 0
    monkeypatch.setattr(
        storage, "load_model", lambda *file: (reads.append(file), release.wait(), read(*file))[2]
    )
    try:
        assert [score(forum, text=RUDE).json()["run"] for _ in range(3)] == [1, 1, 1]
    finally:
        release.set()
    eventually(lambda: score(forum, text=RUDE).json()["run"] == 2)
    assert len(reads) == 1


def test_the_newest_run_is_ready_before_it_is_activated(project, forum, run, settings):
    second = train_now(project, "naive-bayes")
    warm({"another"})
    settings.MODEL_PATIENCE = 0
    activate(second)
    assert score(forum, text=RUDE).json()["run"] == 2


def test_simultaneous_callers_share_the_work_and_each_gets_its_own_answer_or_error():
    calls = []

    def work(numbers):
        calls.append(numbers)
        if len(calls) == 1:
            eventually(lambda: len(numbers) + len(joined._waiting) == 6)
        return [60 / number for number in numbers]

    for numbers, answers in ([range(1, 7), [60, 30, 20, 15, 12, 10]], [range(6), [None, 60, 30, 20, 15, 12]]):
        calls, joined = [], Joiner(work)
        with ThreadPoolExecutor(6) as pool:
            asked = [pool.submit(joined, [number]) for number in reversed(numbers)][::-1]
        assert [None if each.exception() else each.result()[0] for each in asked] == answers
        assert len(calls) == 2 or None in answers
