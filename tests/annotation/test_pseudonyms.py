import json

import pytest

from annotation.exporting import export
from annotation.importing import import_file
from annotation.models import Role
from annotation.projects import create_project
from annotation.pseudonyms import Pseudonyms


def imported(tmp_path, task, rows, name="forum"):
    project, path = (
        create_project(name, task),
        tmp_path / ("1.dat" if isinstance(rows, str) else "rows.jsonl"),
    )
    path.write_text(rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows)), encoding="utf-8")
    import_file(project, path)
    return project


def exported(project, pseudonyms=True):
    return b"".join(export(project, content="annotations", pseudonyms=pseudonyms).chunks).decode()


@pytest.mark.parametrize(
    ("task", "rows"),
    [
        ("harmful", [{"text": "あ", "author": "yamada", "annotator": "suzuki", "label": "有害"}]),
        ("harmful", [{"id": "yamada-1", "text": "あ", "author": "yamada", "user": {"name": "suzuki"}}]),
        ("harmful", [{"text": "あ", "time": "2020/01/01 ID:yamada", "名前": "suzuki"}]),
        ("harmful", "suzuki<>suzuki@example.com<>2020/01/01 00:00 ID:yamada<> 本文です <>題\n"),
        ("sarcasm-slander", [{"text": "あ。", "author": "yamada", "annotator": "suzuki", "label": "none"}]),
        ("attribution", [{"text": "あ", "author": "yamada"}, {"text": "い", "author": "suzuki"}]),
        (
            "author-pair",
            [{"text": "あ", "author": "yamada", "references": ["い"], "reference_author": "suzuki"}],
        ),
    ],
)
def test_no_name_is_left_in_an_export(db, tmp_path, task, rows):
    project = imported(tmp_path, task, rows)
    for name in ("yamada", "suzuki"):
        assert name in exported(project, pseudonyms=False)
        assert name not in exported(project)


def test_an_id_made_from_the_author_cannot_be_used_to_try_names(db, tmp_path):
    project = imported(tmp_path, "harmful", [{"text": "あ", "author": "yamada"}])
    assert project.posts.get().external_id not in exported(project)


def test_a_pseudonym_holds_for_one_project_and_one_secret(project, settings):
    first = Pseudonyms(project).author("yamada")
    assert first == Pseudonyms(project).author("yamada") != Pseudonyms(project).author("Yamada")
    assert first != Pseudonyms(create_project("other", "harmful")).author("yamada")
    assert Pseudonyms(project).author("名無しさん") == ""
    settings.SECRET_KEY = "another installation"
    assert first != Pseudonyms(project).author("yamada")


def test_authors_as_labels_still_match_their_posts(db, tmp_path):
    row = json.loads(exported(imported(tmp_path, "attribution", [{"text": "あ", "author": "yamada"}])))
    assert row["label"] == row["author"] is not None


@pytest.mark.parametrize("address", ["/p/forum/export/", "/api/projects/forum/export/"])
def test_the_page_and_the_api_take_the_choice(member, add_posts, address):
    add_posts([{"text": "あ", "author": "yamada"}])
    response = member(Role.RESEARCHER).get(address, {"format": "jsonl", "pseudonyms": "on"})
    assert json.loads(response.getvalue())["author"].startswith("author-")
