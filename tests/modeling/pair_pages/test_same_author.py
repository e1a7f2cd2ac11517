import json

import pytest
from django.core.management import CommandError

from annotation.jobs import work_on
from modeling.dashboard.thresholds import save_thresholds
from tests.modeling.pair_pages.conftest import command
from tests.modeling.pair_pages.forum import post, write_rows

REFERENCES = [post(100, number) for number in range(6)]
STRANGER = "拙者は江戸より参った者でござる、此度の戦は誠に難儀でござった、殿にも宜しくお伝え下され、" * 2


def ask(client, **question):
    return client.post("/api/projects/forum/same-author/", question, content_type="application/json")


def test_the_answer_has_a_probability_its_prior_the_evidence_and_an_error_rate(run, researcher):
    posts = run.project.posts.count()
    own, other = (
        ask(researcher, text=text, references=REFERENCES).json() for text in (post(100, 9), STRANGER)
    )
    assert (own["label"], other["label"]) == ("same", "different")
    expected = own["prior"] * own["likelihood_ratio"]
    assert own["scores"]["different"] == pytest.approx(expected / (expected + 1 - own["prior"]), abs=1e-5)
    assert any(each["weight"] < 0 and each["spans"] for each in own["evidence"])
    (_, alarms), (missed, _) = run.figures["confusion"]
    # There are fewer than 200 tested cases, so all of them are the nearest in length.
    assert own["measured"]["error_rate"] == pytest.approx((alarms + missed) / run.figures["support"])
    assert run.project.posts.count() == posts
    for count in (1, 2):
        measured = ask(researcher, text=STRANGER, references=REFERENCES[:count]).json()["measured"]
        assert measured["references"] == count and measured["errors"]["different"] > 50
    assert ask(researcher, text=STRANGER, author="user1").json()["measured"]["references"] is None

    save_thresholds(run, [1, 1e-30])
    assert ask(researcher, text=post(100, 9), references=REFERENCES).json()["label"] == "different"


def test_too_little_text_cannot_be_told_and_a_bad_question_is_refused(run, researcher):
    for question in (
        {"text": "はい", "references": REFERENCES},
        {"text": "は" + " " * 500, "author": "user1"},
        {"text": STRANGER, "references": ["はい", " "]},
    ):
        answer = ask(researcher, **question).json()
        assert (answer["label"], answer["scores"], answer["needed_length"]) == ("unknown", None, 60)
    for question in ({}, {"author": "nobody"}, {"author": "user1", "references": REFERENCES}):
        assert ask(researcher, text=STRANGER, **question).status_code == 422


def test_texts_that_are_hardly_japanese_are_not_judged(run, researcher):
    english, latin = "The quick brown fox jumps. " * 20, "Lorem ipsum dolor sit amet. " * 20
    for text, reference in ((english, latin), ("😀" * 400, "。" * 400), ("あ" * 400, STRANGER)):
        assert ask(researcher, text=text, references=[reference]).json()["label"] == "unknown"


def test_the_page_says_which_side_is_short(run, researcher):
    page = researcher.post("/p/forum/same-author/", {"text": "はい", "references": "あいう" * 30}).text
    assert "Characters in the references: 90. In the questioned text: 2." in page
    page = researcher.post("/p/forum/same-author/", {"text": "hello " * 80, "author": "user1"}).text
    assert "hardly Japanese" in page and "too little text" not in page


def test_an_authors_post_is_compared_with_their_others_only(run, researcher):
    others = [post(3, number) for number in range(1, 8)]
    by_name = ask(researcher, text=post(3, 0), author="user3").json()
    assert by_name["scores"] == pytest.approx(
        ask(researcher, text=post(3, 0), references=others).json()["scores"], rel=1e-4
    )


def test_the_page_answers_as_the_api_does_and_keeps_markup_as_text(run, researcher):
    text = post(100, 9) + "<script>"
    typed = {"text": text, "references": "\n---\n".join(REFERENCES)}
    page = researcher.post(
        "/p/forum/same-author/", {name: each.replace("\n", "\r\n") for name, each in typed.items()}
    )
    assert page.context["answer"].scores == ask(researcher, text=text, references=REFERENCES).json()["scores"]
    assert "evidence, not proof" in page.text and "<script>" not in page.text


def test_score_takes_questions_as_json_lines(run, tmp_path):
    questions = [{"text": STRANGER, "references": REFERENCES}, {"text": "はい", "author": "user1"}]
    answers = command("score", write_rows(tmp_path / "asked", questions)).splitlines()
    assert [json.loads(line)["label"] for line in answers] == ["different", "unknown"]
    with pytest.raises(CommandError, match="one JSON object"):
        command("score", write_rows(tmp_path / "asked", ["ただの文"]))


def test_nothing_answers_before_there_is_a_model(researcher):
    assert "No model yet" in researcher.get("/p/forum/same-author/").text
    assert ask(researcher, text=STRANGER, author="user1").status_code == 422
    assert researcher.post("/api/projects/forum/scan/").status_code == 422


def test_a_scan_puts_a_planted_post_first(run, researcher, tmp_path):
    planted = [
        {"id": "planted", "author": "user7", "text": STRANGER},
        {"author": "new", "text": "はじめまして"},
    ]
    command("import", write_rows(tmp_path / "more.jsonl", planted))
    job = researcher.post("/api/projects/forum/scan/").json()["id"]
    assert researcher.post("/api/projects/forum/scan/").json()["id"] == job
    work_on(job)

    accounts = researcher.get("/api/projects/forum/scan/").json()["results"]
    first = accounts[0]["least_alike"][0]
    assert (len(accounts), accounts[0]["author"], first["posts"][0]["id"]) == (30, "user7", "planted")
    assert (
        "Posts checked: 241. Left out as copies or for too little text: 1."
        in researcher.get("/p/forum/scan/").text
    )
    opened = researcher.get(f"/p/forum/scan/{job}/1/1/").context["answer"]
    assert opened.scores["different"] == pytest.approx(first["score"], abs=1e-4)
