"""Import and export through the pages, the API and the commands."""

import json
import os

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.jobs import work_on
from annotation.models import Job, Project, Role

CSV = "id,text,訳,label\n1,<b>hello</b>,こんにちは,NG\n"


@pytest.fixture
def client(member, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return member(Role.RESEARCHER)


def file(content=CSV, name="posts.csv"):
    return SimpleUploadedFile(name, content.encode())


def uploads():
    return default_storage.listdir("imports")[1]


def test_corrections_in_the_preview_reach_the_import(client, project):
    address = client.post("/p/forum/import/", {"files": [file(), file("", "empty.csv")]}).url
    page = client.get(address).text
    assert "The file holds no posts." in page
    assert "&lt;b&gt;hello" in page
    client.post(address, {"change": "remove", "file": 1})
    client.post(address, {"change": "role", "file": 0, "column": 2, "value": "text"})
    client.post(address, {"change": "label", "name": "NG", "value": "harmful"})
    assert not project.posts.exists()
    result = client.post(address + "start/").url
    assert client.post(address + "start/").url == "/p/forum/import/"
    assert "No worker is running" in client.get(result).text
    work_on(Job.objects.get().id)
    assert "Import finished" in client.get(result).text
    assert list(project.posts.values_list("text", "extra", "items__label__key")) == [
        ("こんにちは", {"text": "<b>hello</b>"}, "harmful")
    ]
    assert uploads() == []


def test_an_empty_form_and_a_stray_correction_are_turned_down(client):
    assert "Choose a file" in client.post("/p/forum/import/", {"text": " "}).text
    address = client.post("/p/forum/import/", {"text": "草"}).url
    assert client.post(address, {"change": "remove", "file": 5}).status_code == 400


def test_an_abandoned_upload_is_removed_after_a_day(client):
    client.post("/p/forum/import/", {"text": "草"})
    [old] = uploads()
    os.utime(default_storage.path(f"imports/{old}"), (0, 0))
    client.post("/p/forum/import/", {"text": "草"})
    assert old not in uploads()


def test_the_api_previews_imports_and_exports(client, project):
    address = "/api/projects/forum/imports/"
    assert client.post(address, {"file": file(), "preview": True}).json()["unknown_labels"] == {"NG": 1}
    assert client.post(address, {"file": file("", "a.csv"), "preview": True}).status_code == 422
    assert client.post(address, {"file": file(), "columns": "[1]"}).status_code == 400
    choices = {"columns": '{"text": "訳"}', "label_map": '{"NG": "harmful"}'}
    job = client.post(address, {"file": file(), **choices}).json()
    work_on(job["id"])
    assert client.get(f"/api/projects/forum/jobs/{job['id']}/").json()["result"]["new"] == 1
    response = client.get("/api/projects/forum/export/?format=csv", headers={"Accept": "text/csv"})
    assert response["Content-Disposition"] == 'attachment; filename="forum-labels.csv"'
    assert '"1","こんにちは","harmful"' in b"".join(response.streaming_content).decode()


def test_a_post_too_long_for_excel_gets_a_page_and_not_a_broken_file(client):
    work_on(client.post("/api/projects/forum/imports/", {"file": file("あ" * 40_000, "a.txt")}).json()["id"])
    response = client.get("/p/forum/export/?format=xlsx")
    assert (response.status_code, "Export JSON Lines" in response.text) == (422, True)


def test_the_commands_create_a_project_and_list_bad_rows(db, tmp_path, capsys):
    (tmp_path / "a.csv").write_text(CSV + "2,,,\n", encoding="utf-8")
    call_command("import", str(tmp_path / "a.csv"), "--project", "新規", "--column", "text=訳")
    output = capsys.readouterr()
    assert output.out.startswith("1 new, 0 known, 0 conflicting, 1 bad")
    assert "a.csv:3: bad: The text is empty." in output.err
    call_command("export", "--project", "新規")
    assert json.loads(capsys.readouterr().out)["label"] == "NG"


def test_a_failed_command_leaves_no_project(db, tmp_path):
    with pytest.raises(CommandError, match=r"absent\.csv"):
        call_command("import", str(tmp_path / "absent.csv"), "--project", "新規")
    assert not Project.objects.exists()


def test_the_command_says_what_it_created_and_what_it_did_not_find(db, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,label\nあ,良\nい,N/A\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text("text,評点\nう,5\n", encoding="utf-8")
    call_command("import", str(tmp_path / "a.csv"), str(tmp_path / "b.csv"), "--project", "新規")
    said = capsys.readouterr().err
    for part in ("project '新規'", "labels '良'.", "no label: 'N/A' (1)", "b.csv: no label column", "'評点'"):
        assert part in said


@pytest.mark.parametrize(("name", "options"), [("x.tsv", []), ("y.xlsx", ["--format", "csv"])])
def test_an_export_is_not_written_under_a_misleading_name(project, tmp_path, name, options):
    with pytest.raises(CommandError, match=name[1:]):
        call_command("export", "--project", "forum", "-o", str(tmp_path / name), *options)
    assert not (tmp_path / name).exists()
