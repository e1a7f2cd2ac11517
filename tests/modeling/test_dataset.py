import io
import json
from collections import Counter
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from annotation.deciding.rule_labels import set_rule_labels
from annotation.guidelines import publish_guidelines
from annotation.importing import import_file
from annotation.models import Item, Role
from annotation.projects import create_project
from modeling.dataset.archive import export_dataset
from modeling.locking.test_sets import lock_test_set

PAGE = "/p/forum/export/dataset/"


def posts(count=100, **columns):
    return [
        {"id": f"p{at}", "text": f"投稿 {at}", "label": "harmless" if at % 4 else "harmful"}
        | {name: value(at) for name, value in columns.items()}
        for at in range(count)
    ]


def unzip(chunks):
    with ZipFile(io.BytesIO(b"".join(chunks))) as archive:
        train, test = ([*map(json.loads, archive.read(f"{s}.jsonl").splitlines())] for s in ("train", "test"))
        return train, test, archive.read("README.md").decode()


def exported(project, **options):
    project.refresh_from_db()
    return unzip(export_dataset(project, **options).chunks)


def column(rows, name):
    return {row[name] for row in rows}


@pytest.fixture
def other(db, tmp_path):
    def make(task, rows, name="other"):
        project, path = create_project(name, task), tmp_path / "other.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        import_file(project, path)
        project.refresh_from_db()
        return project

    return make


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Writes a project with the command, and loads it with Hugging Face `datasets`, offline."""
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def read(project):
        call_command("dataset", "--project", project.name, "-o", tmp_path / "set.zip", stderr=io.StringIO())
        with ZipFile(tmp_path / "set.zip") as archive:
            archive.extractall(tmp_path / "set")
        return datasets.load_dataset(str(tmp_path / "set"), cache_dir=str(tmp_path / "cache"))

    return read


def test_datasets_loads_posts_with_awkward_labels_and_votes_on_one_side_only(other, load):
    names = ["1", "0", "no", "a: #b|😀"]
    rows = posts(40, label=lambda at: names[at % 4], split=lambda at: "test" if at < 8 else "train")
    rows[0]["text"] = '改行\n"引用"\u2028😀'
    rows[1]["annotator"] = "ann"
    project = other("custom", rows, "x: *y*\n---")
    loaded = load(project)
    assert loaded.num_rows == {"train": 32, "test": 8}
    test, label = loaded["test"], loaded["test"].features["label"]
    assert [(row["id"], row["text"], label.int2str(row["label"])) for row in test] == [
        (row["id"], row["text"], row["label"]) for row in rows[:8]
    ]
    assert [vote["label"] for vote in test[1]["annotations"]] == ["0"]


def test_datasets_loads_sentences_and_a_post_stays_on_one_side(other, load):
    project = other(
        "sarcasm-slander", [{"text": f"さすが{at}ですね。今日は{at}日です。"} for at in range(20)]
    )
    items = Item.objects.of(project)
    items.update(label=project.labels.get(key="none"), origin="ruling")
    items.filter(start=0).update(label=project.labels.get(key="sarcasm"), detail="other")
    loaded = load(project)
    assert loaded.num_rows == {"train": 32, "test": 8}
    assert not column(loaded["train"], "post") & column(loaded["test"], "post")
    assert all(row["post"][row["start"] : row["end"]] == row["text"] for row in loaded["test"])
    assert column(loaded["test"], "kind") == {"other", ""}


def test_datasets_loads_pairs_and_no_author_is_on_both_sides(other, load):
    rows = [
        {"text": f"質問 {at}", "references": [f"参照 {at}"], "author": f"w{at // 4 * 2}"}
        | {"reference_author": f"w{at // 4 * 2 + at % 2}"}
        for at in range(80)
    ]
    loaded = load(other("author-pair", rows))
    train, test = (
        {n for row in loaded[s] for n in (row["author"], *row["reference_authors"])} for s in loaded
    )
    assert loaded.num_rows == {"train": 64, "test": 16} and not train & test
    for row in loaded["test"]:
        same = row["reference_authors"] == [row["author"]]
        assert loaded["test"].features["label"].int2str(row["label"]) == ("same" if same else "different")
        assert row["origin"] == "authors" and row["author"].startswith("author-")


def test_the_seeded_split_keeps_threads_whole_and_repeats(project, add_posts):
    add_posts(posts(200, thread=lambda at: f"t{at // 8}"))
    train, test, sheet = exported(project)
    assert Counter(row["label"] for row in test) == {"harmful": 10, "harmless": 30} and len(train) == 160
    assert not column(train, "thread") & column(test, "thread") and "by thread, with seed 0" in sheet
    assert exported(project)[1] == test != exported(project, seed=1)[1]


def test_with_one_thread_it_splits_by_post_and_says_so(project, add_posts):
    add_posts(posts(thread=lambda at: "t"))
    train, test, sheet = exported(project)
    assert (len(train), len(test)) == (80, 20) and "too few threads" in sheet


def test_an_imported_split_is_kept_without_copies_and_threads_of_the_test_set(project, add_posts):
    rows = posts(20, split=lambda at: "test" if at < 5 else "train", thread=lambda at: f"t{at // 2}")
    rows[0]["text"], rows[10]["text"], rows[11]["label"] = "ＡＢＣ 草", "abc草", "unknown"
    add_posts(rows)
    train, test, sheet = exported(project)
    assert column(test, "id") == {f"p{at}" for at in range(5)}
    assert column(train, "id") == {f"p{at}" for at in range(6, 20)} - {"p10", "p11"}
    assert "copies of a test text: 1." in sheet and "with the test set: 1." in sheet
    assert "1 with a label not trained on" in sheet and "| Total | 12 | 5 | 0 |" in sheet


def test_the_locked_test_set_is_the_test_file(project, add_posts, member):
    add_posts(posts(thread=lambda at: f"t{at // 10}"))
    lock_test_set(project, 30, 1, member(Role.OWNER).user)
    train, test, sheet = exported(project)
    assert column(test, "thread") == set(project.locked_sets.get().units.values_list("name", flat=True))
    assert (len(train), len(test)) == (70, 30) and "locked test set" in sheet


def test_a_rules_labels_are_marked_and_never_tested_on(project, add_posts):
    items = add_posts([*posts(40), *({"id": f"r{at}", "text": f"規則 {at}"} for at in range(20))])
    set_rule_labels(project, dict.fromkeys(items[40:], project.labels.get(key="harmful").id))
    train, test, sheet = exported(project)
    assert column(test, "origin") == {"imported"}
    assert Counter(row["origin"] for row in train)["rule"] == 20 and "| harmful | 28 | 2 | 20 |" in sheet


def test_names_are_pseudonyms_unless_asked_for(project, add_posts, member):
    rows = posts(40, author=lambda at: f"taro{at % 3}", mail=lambda at: "taro@example.com")
    add_posts([row | {"annotator": name} for row in rows for name in ("hanako", "jiro")])
    publish_guidelines(project, "```\n侮辱は有害", None)
    client = member(Role.RESEARCHER)
    train, test, sheet = unzip(client.get(f"{PAGE}?download=&language=ja").streaming_content)
    assert not any(name in json.dumps([train, test, sheet]) for name in ("taro", "hanako", "jiro"))
    assert len(column(train, "author")) == 3 and train[0]["annotations"][0]["annotator"] in sheet
    assert "````text\n```\n侮辱は有害\n````" in sheet and "1.000" in sheet and "## 一致度" in sheet
    train, _, sheet = unzip(
        client.get("/api/projects/forum/export/dataset/?real_names=true").streaming_content
    )
    assert column(train, "author") == {"taro0", "taro1", "taro2"} and "hanako / jiro" in sheet


def test_labels_that_are_authors_are_pseudonyms_too(other):
    rows = [{"text": f"投稿 {at}", "author": f"taro{at % 2}"} for at in range(30)]
    train, test, sheet = exported(other("attribution", rows))
    assert "taro" not in json.dumps([train, test, sheet])
    assert all(row["label"] == row["author"] and row["label"] in sheet for row in train)


def test_too_little_or_a_bad_seed_is_refused_before_anything_is_written(project, add_posts, member, tmp_path):
    client = member(Role.RESEARCHER)
    assert client.get(PAGE).status_code == 200
    assert "No item has a final label" in client.get(f"{PAGE}?download=").text
    add_posts(posts(1))
    assert client.get("/api/projects/forum/export/dataset/").status_code == 422
    assert client.get(f"{PAGE}?download=&seed=-1").status_code == 422
    with pytest.raises(CommandError, match="test file would be empty"):
        call_command("dataset", "--project", "forum", "-o", tmp_path / "set.zip")
    assert not (tmp_path / "set.zip").exists()
