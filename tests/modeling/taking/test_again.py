import gzip
import json

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from annotation import jobs
from annotation.deciding.consensus import rule
from annotation.importing.removal import remove_source
from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.projects import create_project
from modeling.comparing.starting import discard_frozen_labels, start_comparison
from modeling.locking.test_sets import lock_test_set, unlock_test_set
from modeling.runs.activation import active_run
from modeling.runs.classifying import with_unlabelled
from modeling.runs.freezing import freeze
from modeling.runs.frozen import Frozen
from modeling.runs.thawing import unlabelled_texts
from modeling.runs.training import train_now
from modeling.taking.again import matched, repeat_now
from modeling.taking.files import file_names, run_file
from tests.modeling.attribution import corpus
from tests.modeling.taking.forum import threads
from tests.modeling.taking.test_files import table
from tests.modeling.test_sarcasm_runs import add_post
from tests.modeling.verification import writers
from tests.modeling.verification.test_runs import add_pool

PAGE = "/p/forum/runs/1/take/"


@pytest.fixture
def project(db, request):
    return create_project("forum", getattr(request, "param", "harmful"))


def every_file(run):
    return {name: b"".join(run_file(run, name).chunks).decode() for name in file_names(run)}


def test_a_run_comes_out_the_same_after_its_labels_have_changed(project, add_posts, capsys):
    add_posts(threads())
    lock_test_set(project, 30, 0)
    first = train_now(project, "naive-bayes", {"seed": 5, "alpha": 0.3})
    unlock_test_set(project)
    harmful, harmless = (project.labels.get(key=key) for key in ("harmful", "harmless"))
    for item in Item.objects.all()[:30]:
        rule(project, item, harmless, None)
    add_posts(threads(first=30))
    assert train_now(project, "naive-bayes", {"seed": 5, "alpha": 0.3}).figures != first.figures
    project.labels.filter(id=harmful.id).update(state="merged", merged_into=harmless)
    project.labels.filter(id=harmless.id).update(state="retired", key="fine")

    call_command("train", "--project=forum", "--again=1", "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["run"], printed["again"], printed["matched"]) == (3, 1, True)
    assert 0.5 < printed["macro_f1"] == first.figures["macro_f1"] < 1
    assert active_run(project) == first


def test_the_frozen_file_holds_no_text_and_no_threads_name(project, add_posts):
    add_posts([row | {"thread": "題名" + row["thread"]} for row in threads()])
    with train_now(project, "naive-bayes").frozen_file.open("rb") as file:
        assert gzip.decompress(file.read()).isascii()


def test_frozen_labels_keep_the_unlabelled_posts_that_were_read_and_take_no_later_ones(project, add_posts):
    class Reader:
        def fit(self, texts, labels, unlabelled=()): ...

    add_posts([*threads(), {"text": "ん"}, {"text": "あ"}, {"text": "同じスレッド", "thread": "t0"}])
    stored = default_storage.save(
        "frozen", ContentFile(with_unlabelled(freeze(project), Reader(), project).to_bytes())
    )
    add_posts([{"text": "後から"}])
    frozen = with_unlabelled(Frozen.read(stored), Reader(), project)
    assert [text.original for text in unlabelled_texts(project, frozen)] == ["あ", "ん"]


def test_removed_posts_and_changed_versions_are_named_beside_the_difference(project, add_posts, member):
    add_posts(threads())
    add_posts(threads(count=2, first=30))
    first = train_now(project, "naive-bayes")
    first.versions["numpy"] = "1.0"
    first.save()
    remove_source(project, project.sources.last())
    client = member(Role.RESEARCHER)
    for _ in range(2):
        job = client.post("/api/projects/forum/runs/1/again/").json()
    jobs.work_on(job["id"])
    assert project.jobs.get(kind="run-again").result == {
        "run": 2,
        "again": 1,
        "matched": False,
        "removed_posts": 8,
    }
    page = client.get(PAGE).text
    assert all(words in page for words in ("differ from those of run 1", "first run: 8", "from version 1.0"))

    remove_source(project, project.sources.last())
    with pytest.raises(Refusal, match="since been removed: 128"):
        repeat_now(first)


def test_a_comparisons_run_is_tested_on_the_lock_and_can_be_made_again(project, add_posts):
    add_posts(threads())
    lock_test_set(project, 20, 0)
    comparison = start_comparison(project, ["naive-bayes"])
    jobs.work_on(comparison.jobs.get().id)
    discard_frozen_labels()
    assert comparison.runs.get().figures["support"] == 24
    assert matched(repeat_now(comparison.runs.get()))
    assert active_run(project) is None


@pytest.mark.parametrize("project", ["sarcasm-slander"], indirect=True)
@pytest.mark.parametrize("method", ["keywords", "sarcasm-patterns"])
def test_sentences_come_out_the_same_with_more_posts(project, method):
    for number in range(8):
        add_post(
            project, ("部屋が汚い。", "none", ""), (f"さすが{number}流ですね。", "sarcasm", "exaggeration")
        )
        add_post(project, (f"{number}階でした。", "none", ""), ("また来ます。", None, ""))
    first = train_now(project, method)
    add_post(project, ("部屋が汚い。", "sarcasm", ""), ("さすがですね。", None, ""))
    assert matched(repeat_now(first))
    assert '"kinds","exaggeration","tested","8"' in every_file(first)["figures.csv"]


@pytest.mark.parametrize("project", ["author-pair"], indirect=True)
def test_pairs_come_out_the_same_with_more_authors_and_a_lock(project):
    posts = writers.posts(24)
    add_pool(project, posts[:120])
    first = train_now(project, parameters=writers.SMALL)
    add_pool(project, posts[120:])
    lock_test_set(project, 20, 0)
    assert matched(repeat_now(first))
    files = every_file(first)
    assert "Cllr" in files["tables.md"] and "has seen its rows" in files["report.html"]
    rows = table(files["predictions.csv"])
    assert len(rows) == first.figures["support"]
    assert all((row["author"] == row["reference_author"]) == (row["label"] == "same") for row in rows)


@pytest.mark.parametrize("project", ["attribution"], indirect=True)
def test_attribution_comes_out_the_same_with_more_posts(project, add_posts):
    add_posts(corpus.rows(8))
    first = train_now(project, parameters={"length": 200})
    add_posts(corpus.rows(12))
    assert matched(repeat_now(first))
    files = every_file(first)
    assert "Complete accuracy" in files["report.html"] and "&lt;b&gt;old" in files["map.svg"]


@pytest.mark.parametrize(
    ("options", "cause"), [(["--again=9"], "no run 9"), (["--again=1", "--set=c=1"], "--set")]
)
def test_the_command_says_what_is_wrong(project, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("train", "--project=forum", *options)
