import pytest
from django.test import Client

from annotation.projects import create_project
from modeling.runs.training import train_now
from modeling.serving.choices import change_filter
from modeling.serving.tokens import create_token
from tests.modeling.corpus import add_posts, posts
from tests.modeling.serving.test_scoring_api import KIND, RUDE, bearer, score

ANALYZE = "/v1alpha1/comments:analyze"


def moderate(client, given):
    return client.post("/v1/moderations", {"input": given}, "application/json")


def analyze(client, text=RUDE, query="", **fields):
    body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, **fields}
    return client.post(ANALYZE + query, body, "application/json")


def test_only_a_mapped_category_gets_a_score(project, forum, run):
    (plain,) = moderate(forum, RUDE).json()["results"]
    assert plain["flagged"]
    for part in ("categories", "category_scores", "category_applied_input_types"):
        assert not any(plain[part].values())
    change_filter(project, categories={"harassment": [project.labels.get(key="harmful")]})
    held, allowed = moderate(forum, [RUDE, KIND]).json()["results"]
    assert held["category_scores"]["harassment"] == pytest.approx(score(forum, text=RUDE).json()["risk"])
    assert [name for name, flagged in held["categories"].items() if flagged] == ["harassment"]
    assert held["category_applied_input_types"]["harassment"] == ["text"]
    assert (allowed["flagged"], allowed["categories"]["harassment"]) == (False, False)


def test_a_label_that_the_model_has_not_learnt_scores_no_category(project, forum, run):
    change_filter(project, categories={"SPAM": [project.labels.get(key="unknown")]})
    both = {"SPAM": {}, "TOXICITY": {}}
    assert (
        "Unknown requested attribute: SPAM"
        in analyze(forum, requestedAttributes=both).json()["error"]["message"]
    )
    dropped = analyze(forum, requestedAttributes=both, dropUnsupportedAttributes=True)
    assert list(dropped.json()["attributeScores"]) == ["TOXICITY"]


def test_watching_flags_nothing_and_a_word_list_says_that_it_is_unmeasured(project, forum, listed):
    response = moderate(forum, [{"type": "text", "text": "こんにちは"}, {"type": "text", "text": "バカ"}])
    assert [each["flagged"] for each in response.json()["results"]] == [True]
    assert (response.json()["model"], response["Miwake-Measured"]) == ("miwake-word-lists", "false")
    change_filter(project, watch_only=True)
    assert not moderate(forum, "バカ").json()["results"][0]["flagged"]


def test_both_refuse_where_nothing_can_decide(project, forum):
    authors = bearer(create_token(create_project("authors", "author-pair"))[1])
    for client, cause in ((forum, "no model yet"), (authors, "not authors")):
        for response in (moderate(client, RUDE), analyze(client)):
            assert (response.status_code, cause in response.json()["error"]["message"]) == (400, True)


@pytest.mark.parametrize(
    "given",
    [None, "", [], 5, ["a", 5], [{"type": "image_url", "image_url": {"url": "data:,"}}], ["a"] * 1001],
)
def test_moderations_refuses_bad_input_in_its_own_shape(forum, listed, given):
    response = moderate(forum, given)
    assert (response.status_code, response.json()["error"]["type"]) == (400, "invalid_request_error")


def test_spans_are_sentences_in_utf_16_units(db):
    project = create_project("blog", "sarcasm-slander")
    keys = {"harmful": "slander", "harmless": "none"}
    add_posts(project, [(text, keys[key]) for text, key in posts()])
    train_now(project, "linear")
    forum, text = bearer(create_token(project)[1]), f"😀{KIND}。{RUDE}"

    def spans(parameters, **fields):
        answer = analyze(forum, text, requestedAttributes={"INSULT": parameters}, **fields).json()
        found = answer["attributeScores"].get("INSULT", {"spanScores": []})
        return [(span["begin"], span["end"]) for span in found["spanScores"]]

    assert spans({}) == [(0, 23)]
    assert spans({}, span_annotations="true") == [(0, 13), (13, 23)]
    assert spans({"scoreThreshold": 0.5}, spanAnnotations=True) == [(13, 23)]
    assert spans({"scoreThreshold": 1}) == []


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"text": ""}, "COMMENT_EMPTY"),
        ({"text": "あ" * 7000}, "COMMENT_TOO_LONG"),
        ({"requestedAttributes": {}}, "NO_REQUESTED_ATTRIBUTES"),
        ({"languages": ["en"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        ({"languages": [5]}, "INVALID_REQUEST"),
        ({"comment": "a"}, "INVALID_REQUEST"),
        ({"comment": {"text": "a", "type": "HTML"}}, "INVALID_REQUEST"),
        ({"requestedAttributes": {"\ud83d": {}}}, "INVALID_REQUEST"),
        ({"requestedAttributes": {"TOXICITY": 5}}, "INVALID_REQUEST"),
        ({"requestedAttributes": {"TOXICITY": {"scoreType": "RAW"}}}, "INVALID_REQUEST"),
        ({"requestedAttributes": {"TOXICITY": {"scoreThreshold": 10**400}}}, "INVALID_REQUEST"),
        ({"context": {"entries": [{}], "articleAndParentComment": {"article": {}}}}, "INVALID_REQUEST"),
    ],
)
def test_analyze_names_each_error_as_perspective_does(forum, listed, fields, kind):
    error = analyze(forum, **fields).json()["error"]
    assert (error["code"], error["status"], error["details"][0]["errorType"]) == (
        400,
        "INVALID_ARGUMENT",
        kind,
    )


def test_analyze_takes_the_key_where_google_does(project, listed):
    secret = create_token(project, posts_a_minute=2)[1]
    assert analyze(Client(), query=f"?key={secret}").status_code == 200
    assert analyze(Client(headers={"X-Goog-Api-Key": secret})).status_code == 200
    assert analyze(bearer(secret)).json()["error"]["status"] == "RESOURCE_EXHAUSTED"
    assert analyze(Client()).status_code == 403
    assert analyze(Client(), query="?key=wrong").json()["error"]["details"][0]["reason"] == "API_KEY_INVALID"
