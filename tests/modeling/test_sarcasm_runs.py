"""Runs on the task `sarcasm-slander`, from the button to the pages behind each figure."""

import io
import json

import pytest
from django.core.management import call_command

from annotation.deciding.consensus import recount
from annotation.jobs import Stopped
from annotation.labels import set_retired
from annotation.messages import Refusal
from annotation.models import Item, Post, Role, Source
from annotation.projects import create_project
from modeling.runs.freezing import freeze, freeze_everything
from modeling.runs.frozen import Frozen
from modeling.runs.thawing import examples_of
from modeling.runs.training import train_now
from modeling.sarcasm import sarcasm_runs
from modeling.serving.scoring import Scorer
from modeling.text.analysis import Text

COMPLAINT = "部屋が汚い。"
SUBJECTS = ["店員", "監督", "課長", "先生", "運転手", "社長"]
RUN = "/p/forum/runs/1/"


@pytest.fixture
def project(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return create_project("forum", "sarcasm-slander")


def add_post(project, *sentences, split=""):
    """Each sentence is (text, label key or None, kind)."""
    source = Source.objects.create(project=project, name="posts", finished=True)
    text = "".join(sentence[0] for sentence in sentences)
    post = Post.objects.create(project=project, source=source, external_id=source.id, text=text, split=split)
    start = 0
    for words, key, kind in sentences:
        label = project.labels.filter(key=key).first()
        item = Item.objects.create(
            project=project,
            post=post,
            kind="sentence",
            start=start,
            end=start + len(words),
            label=label,
            detail=kind,
            needed=not label,
        )
        start = item.end
    project.visible_through = item.id
    project.save(update_fields=["visible_through"])
    recount(project)
    return item


@pytest.fixture
def unlabelled(project):
    return add_post(project, (COMPLAINT, None, ""), ("さすが一流ホテル。", None, ""))


@pytest.fixture
def labelled(project, unlabelled):
    """さすが after a complaint: six sarcastic, two sincere, one unlabelled. Two sarcastic lack it."""
    for who in SUBJECTS:
        add_post(project, (COMPLAINT, None, ""), (f"さすが{who}。", "sarcasm", "exaggeration"))
        add_post(project, (f"{who}は馬鹿。", "slander", ""), (f"{who}に会った。", "none", ""))
    for who in SUBJECTS[:2]:
        add_post(project, (COMPLAINT, None, ""), (f"さすが{who}の掃除。", "none", ""))
        add_post(project, (f"{who}のおかげで鍛えられた。", "sarcasm", "other"))


def listed(client, query):
    answer = client.get(f"/api/projects/forum/runs/1/predictions/?{query}").json()
    return [row["text"] for row in answer["results"]]


def test_a_sentence_gets_its_neighbours_in_the_post_labelled_or_not(project):
    add_post(project, ("一。", None, ""), ("二。", "none", ""), ("三。", "slander", ""))
    add_post(project, ("四。", "none", ""))
    texts = {example.text for example in examples_of(project, freeze(project))}
    assert texts == {Text("二。", "一。", "三。"), Text("三。", "二。"), Text("四。")}


def test_the_patterns_run_and_serve_without_labels_and_invent_no_figure(project, unlabelled):
    output = io.StringIO()
    call_command("train", "--project=forum", "--method=sarcasm-patterns", "--json", stdout=output)
    summary = json.loads(output.getvalue())
    assert (summary["macro_f1"], summary["auc"], summary["classes"]) == (None, None, {})
    assert {each["key"]: each["hits"] for each in summary["patterns"]["each"] if each["hits"]} == {
        "exaggeration-1": 1
    }
    verdicts = Scorer.of(project).score([Text("さすがですね。", COMPLAINT), "さすがですね。"])
    assert [verdict.label for verdict in verdicts] == ["sarcasm", "none"]


def test_pages_and_the_api_cope_with_a_run_that_was_not_tested(project, unlabelled, member):
    client = member(Role.RESEARCHER)
    assert 'value="sarcasm-patterns" checked' in client.get("/p/forum/dashboard/").text
    train_now(project, "sarcasm-patterns")
    for address in (RUN, "/p/forum/runs/"):
        assert "Not tested" in client.get(address).text
    assert "さすが一流ホテル。</span>" in client.get(RUN + "hits/?pattern=exaggeration-1").text
    assert client.get("/api/projects/forum/runs/1/").json()["figures"] is None
    for address in (RUN + "items/", "/api/projects/forum/runs/1/curves/", RUN + "hits/?pattern=nothing"):
        assert client.get(address).status_code == 422


def test_precision_by_pattern_and_recall_by_kind_lead_to_their_sentences(project, labelled, member):
    report, client = train_now(project, "sarcasm-patterns").report, member(Role.RESEARCHER)
    (praise,) = (each for each in report["patterns"]["each"] if each["hits"])
    assert (praise["hits"], praise["precision"]["share"]) == (9, 6 / 8)
    assert {each["key"]: each["share"] for each in report["kinds"]} == {"exaggeration": 1, "other": 0}
    assert len(listed(client, "pattern=exaggeration-1")) == 8
    assert sorted(listed(client, "kind=other")) == [
        "店員のおかげで鍛えられた。",
        "監督のおかげで鍛えられた。",
    ]
    page = client.get(RUN).text
    assert "items/?pattern=exaggeration-1" in page and "items/?kind=other" in page


@pytest.mark.parametrize("method", ["auto", "slander-svm", "keywords", "sarcasm-patterns", "naive-bayes"])
def test_the_closed_test_takes_the_training_items_and_the_open_test_the_rest(
    project, labelled, member, method
):
    add_post(project, ("大家は馬鹿。", "slander", ""), split="test")
    run, client = train_now(project, method), member(Role.RESEARCHER)
    assert (run.figures["support"], run.report["closed"]["support"]) == (1, 22)
    assert len(listed(client, "test=closed")) == 22
    assert "Closed test" in client.get(RUN).text


def test_the_induced_lexicon_is_on_the_page(project, labelled, member):
    train_now(project, "slander-svm")
    assert "馬鹿 <small>6−0</small>" in member(Role.RESEARCHER).get(RUN).text


def test_a_model_keeps_the_lexicon_that_it_was_made_with(project, unlabelled):
    train_now(project, "sarcasm-patterns")
    project.lexicon_entries.create(expression="汚い", polarity=0)
    assert train_now(project, "sarcasm-patterns").report["patterns"]["together"]["hits"] == 0
    assert Scorer.of(project).score([COMPLAINT + "さすがですね。"])[0].label == "sarcasm"


def test_the_patterns_need_the_label_that_they_answer(project, unlabelled):
    set_retired(project.labels.get(key="sarcasm"), True)
    with pytest.raises(Refusal, match="needs the label “sarcasm”"):
        train_now(project, "sarcasm-patterns")


def test_a_correction_to_sarcasm_can_give_the_kind(project, labelled, member):
    train_now(project, "keywords")
    item, client = Item.objects.filter(label__key="none").first(), member(Role.RESEARCHER)
    given = {"truth": "none", "label": project.labels.get(key="sarcasm").id}
    assert 'name="detail"' in client.post(f"{RUN}items/{item.id}/", given).text
    client.post(f"{RUN}items/{item.id}/", given | {"detail": "simile"})
    item.refresh_from_db()
    assert (item.label.key, item.detail) == ("sarcasm", "simile")


def test_the_lists_say_when_items_have_gone_since_the_run(project, labelled, member):
    train_now(project, "sarcasm-patterns")
    Item.objects.filter(detail="exaggeration").delete()
    client = member(Role.RESEARCHER)
    for address in ("items/?kind=exaggeration", "hits/"):
        assert "cut anew since the run: 6." in client.get(RUN + address).text


def test_cancelling_stops_the_search_between_batches(project, labelled, monkeypatch):
    monkeypatch.setattr(sarcasm_runs, "TEXTS_A_BATCH", 16)
    seen = []

    def progress(done, step):
        seen.append(done)
        if done:
            raise Stopped

    with pytest.raises(Stopped):
        sarcasm_runs.survey(project, Frozen({}, None, unlabelled=freeze_everything(project)), [], progress)
    assert seen == [0, 16 / 32]
