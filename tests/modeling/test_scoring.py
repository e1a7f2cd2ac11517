import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from annotation.labels import LabelDetails, edit_label, merge_label
from annotation.messages import Refusal
from modeling.runs.activation import activate
from modeling.runs.training import train_now
from modeling.serving.scoring import Scorer
from tests.modeling.corpus import add_posts, posts

RUDE = "あの監督は無能だよね"


@pytest.fixture
def run(project):
    project.labels.update(trains=True)
    add_posts(project, posts("harmful", "harmless", "unknown"))
    return train_now(project)


def score(project, text=RUDE):
    return Scorer.of(project).score([text])[0]


def command(*arguments):
    output = StringIO()
    call_command(*arguments, "--project", "forum", stdout=output, stderr=StringIO())
    return [json.loads(line) for line in output.getvalue().split("\n")[:-1]]


def test_a_saved_threshold_changes_the_label_but_not_the_scores(project, run):
    before = score(project)
    run.saved_thresholds = [0.999, 0.000001, 0.5]
    run.save()
    after = score(project)
    assert (before.label, before.reasons[0].text, after.label) == ("harmful", "無能", "harmless")
    assert after.scores == before.scores


def test_a_renamed_label_answers_by_its_new_key(project, run):
    edit_label(project.labels.get(key="harmful"), LabelDetails("abuse"))
    assert (score(project).label, list(score(project).scores)) == ("abuse", ["abuse", "harmless", "unknown"])


def test_merged_labels_add_up_their_scores(project, run):
    before = score(project).scores
    merge_label(project.labels.get(key="harmful"), into=project.labels.get(key="unknown"))
    after = score(project)
    assert (after.label, after.reasons[0].text) == ("unknown", "無能")
    assert after.scores == pytest.approx({"unknown": 1 - before["harmless"], "harmless": before["harmless"]})


def test_activating_a_run_takes_effect_at_once(project, run):
    before, second = score(project), train_now(project, "naive-bayes")
    assert score(project) == before
    activate(second)
    assert score(project).scores != before.scores
    activate(run)
    assert score(project) == before


def test_a_lost_model_file_is_named(project, run):
    Path(run.model_file.path).unlink()
    with pytest.raises(Refusal, match=f"{run.model_file.name} is missing"):
        score(project)


def test_train_prints_the_figures_as_json(project):
    add_posts(project, posts())
    perfect = {"precision": 1, "recall": 1, "f1": 1, "support": 45}
    classes = {"harmful": perfect, "harmless": perfect}
    assert command("train", "--method", "linear", "--set", "c=2", "--json") == [
        {"run": 1, "method": "linear", "macro_f1": 1, "auc": 1, "classes": classes}
    ]
    assert project.runs.get().parameters["c"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train"], "Label 5 more"),
        (["train", "--set", "c"], "KEY=VALUE"),
        (["train", "--method", "svm"], "auto, linear, naive-bayes"),
        (["score", __file__], "no model yet"),
        (["score", "no-such-file"], "no-such-file"),
    ],
)
def test_a_command_names_the_cause_of_failure(project, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command(*arguments)


def test_score_answers_every_line_in_order(run, tmp_path):
    lines = [RUDE, "", "親切な\u2028先生だよね"] * 1000
    (tmp_path / "texts").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    answers = command("score", tmp_path / "texts")
    assert len(answers) == 3000
    assert list(answers[0])[:4] == ["label", "scores", "reasons", "action"]
    assert answers[0]["reasons"][0]["start"] == 5
    assert {(a["label"], b["label"]) for a, b in zip(answers[::3], answers[2::3], strict=True)} == {
        ("harmful", "harmless")
    }


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16"])
def test_score_reads_a_file_in_the_encodings_that_import_reads(run, tmp_path, encoding):
    (tmp_path / "utf8").write_text(f"{RUDE}\n" * 3, encoding="utf-8")
    (tmp_path / "other").write_text(f"{RUDE}\n" * 3, encoding=encoding)
    assert command("score", tmp_path / "other") == command("score", tmp_path / "utf8")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\xef\xbb\xbf" + RUDE.encode() + b"\xff", "not valid UTF-8"), (b"a" * 1_000_001, "At most")],
    ids=["damaged", "long"],
)
def test_score_refuses_what_it_cannot_read(run, tmp_path, content, cause):
    (tmp_path / "texts").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        command("score", tmp_path / "texts")
