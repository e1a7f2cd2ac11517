"""After an erasure, the whole data folder is searched: the database's file and log, uploads and run files."""

import gzip
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from annotation.deleting import delete_project
from annotation.erasing import cleaning
from annotation.erasing.erasing import delete_learners, erase
from annotation.erasing.finding import Request, find_traces
from annotation.erasing.quotations import Quotations
from annotation.importing import File, Order, import_file, preview
from annotation.jobs import work_on
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Job, Role, User
from annotation.projects import create_project
from modeling.review.index_jobs import index_job
from modeling.runs.training import train_now
from modeling.slices.starting import search_of
from modeling.verification.serving import queue_scan
from tests.modeling.attribution import corpus
from tests.modeling.pair_pages import forum

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = "桜町三丁目の鵜飼さんは毎晩ごみを燃やしている"
NAME = "ukai-watcher"


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    if connection.vendor == "sqlite":
        # Some builds of SQLite wipe deleted rows by themselves, and would hide a fault.
        connection.cursor().execute("PRAGMA secure_delete=OFF")


def unpacked(content):
    yield content
    with suppress(gzip.BadGzipFile):
        yield gzip.decompress(content)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        yield from map(archive.read, archive.namelist())


def holders(text):
    forms = [text.encode(), text.encode("utf-32-le"), json.dumps(text)[1:-1].encode()]
    paths = [*settings.DATA_DIR.glob("*.sqlite3*"), *settings.MEDIA_ROOT.rglob("*.*")]
    paths += settings.MEDIA_ROOT.glob("imports/*")
    return {
        path.suffix or path.parent.name
        for path in paths
        if any(form in content for content in unpacked(path.read_bytes()) for form in forms)
    }


def start(tmp_path, task, rows):
    project, client = create_project("forum", task), Client()
    client.force_login(project.memberships.create(user=User.objects.create_user("o"), role=Role.OWNER).user)
    import_file(project, forum.write_rows(tmp_path / "rows.jsonl", rows))
    return project, client


def do_jobs():
    for job in Job.objects.filter(state="queued"):
        work_on(job.id)
    assert not Job.objects.exclude(state="done").exists()


def open_pages(client, run):
    """The run's page, and every page of the project that it links to."""
    page = client.get(run.get_absolute_url())
    assert page.status_code == 200
    links = set(re.findall(r'(?:href|hx-get)="(/p/forum/[^"#?]*)', page.text))
    assert len(links) > 8
    assert {link for link in links if client.get(link).status_code >= 500} == set()


def abuse():
    return [
        {"id": f"p{n}", "author": f"a{n}", "text": f"{text} {n}", "label": label}
        for n in range(20)
        for text, label in [("消えろ馬鹿", "harmful") if n % 2 else ("良い天気ですね", "harmless")]
    ]


def test_an_erased_post_is_nowhere_and_cannot_come_back(tmp_path):
    rows = [
        *abuse(),
        {"id": "x", "text": SECRET, "thread": "t", "title": SECRET[:12] + "…", "label": "harmful"},
        {"id": "x", "text": SECRET, "thread": "t", "label": "harmless"},
        {"id": "copy", "text": SECRET},
        {"id": "reply", "text": f">{SECRET}\n本当？", "thread": "t", "title": SECRET[:12] + "…"},
        {"id": "child", "text": "へえ", "parent": {"text": SECRET}},
        {"id": "other", "text": "別の話", "annotator": "kei", "label": "harmless", "note": f"{SECRET}と同じ"},
    ]
    project, client = start(tmp_path, "harmful", rows)
    run = train_now(project, "naive-bayes")
    index_job(run), search_of(run, None), do_jobs()
    client.post("/p/forum/import/", {"files": ContentFile(SECRET, "later.txt")})
    assert "imports" in holders(SECRET)

    shown = client.post("/p/forum/settings/erase/", {"post": "x"})
    assert shown.context["counts"].items() >= {"posts": 1, "copies": 1, "quotations": 2, "titles": 1}.items()
    assert client.post("/p/forum/settings/erase/", {"post": "x", "seal": "stale"}).status_code == 422
    assert project.posts.count() == 25
    result = client.post("/p/forum/settings/erase/", {"post": "x", "seal": shown.context["seal"]}).url

    assert holders(SECRET[:12]) == set()
    project.refresh_from_db()
    assert project.item_count == project.posts.count() == 23
    assert project.posts.get(external_id="reply").text == f">{'〓' * len(SECRET)}\n本当？"
    assert [each.number for each in client.get(result).context["learners"]] == [run.number]
    open_pages(client, run), do_jobs(), open_pages(client, run)

    rows += [{"id": "new id", "text": f" {SECRET}\r\n"}, {"id": "fresh", "text": "新しい投稿"}]
    again = forum.write_rows(tmp_path / "again.jsonl", rows)
    assert preview(project, Order([File.at(again)])).summary.erased == 5
    assert import_file(project, again).new == 1
    assert holders(SECRET[:12]) == set()

    later = train_now(project, "naive-bayes")
    client.post(result)
    assert list(project.runs.all()) == [later]
    assert {path.parent.name for path in settings.MEDIA_ROOT.rglob("*.*")} == {str(later.job_id)}
    assert client.get("/p/forum/dashboard/", follow=True).status_code == 200


def test_a_poster_leaves_the_runs_of_a_pair_project(tmp_path):
    rows = [
        {"id": f"{a}-{n}", "author": f"user{a}" if a else NAME, "text": forum.post(a, n) + SECRET * (not a)}
        for a in range(22)
        for n in range(6)
    ]
    rows.append({"id": "pair", "text": "別の人の文", "references": [rows[0]["text"], rows[9]["text"]]})
    project, client = start(tmp_path, "author-pair", rows)
    run = train_now(project, parameters=forum.SMALL)
    queue_scan(project), index_job(run), search_of(run, None), do_jobs()
    assert ".gz" in holders(NAME)
    answer = client.post("/api/projects/forum/erasures/", {"author": NAME, "confirm": True}).json()
    assert (answer["counts"]["posts"], answer["counts"]["items"], len(answer["models"])) == (6, 1, 1)
    assert holders(NAME) | holders(SECRET) == set()
    open_pages(client, run)
    new = [{"author": NAME, "text": "新しい文"}, {"text": "あ", "references": [rows[1]["text"]]}]
    assert import_file(project, forum.write_rows(tmp_path / "new.jsonl", new)).erased == 2
    do_jobs(), index_job(run), do_jobs()
    delete_project(project)
    assert list(settings.MEDIA_ROOT.rglob("*.*")) == []


def test_a_poster_who_is_a_label_stays_only_in_the_model_that_is_listed(tmp_path):
    rows = [row | {"author": NAME} if row["author"] == "rough" else row for row in corpus.rows()]
    project, client = start(tmp_path, "attribution", rows)
    run = train_now(project, parameters={"length": 300})
    erasure = erase(find_traces(project, Request(author=NAME)), None)
    assert holders(NAME) == {".zip"}
    open_pages(client, run)
    assert delete_learners(erasure) == 1
    assert holders(NAME) == set()


def test_a_title_that_named_the_thread_leaves_the_ids_too(tmp_path):
    rows = [{"title": SECRET, "number": n, "text": text} for n, text in enumerate([SECRET, "一。二。"], 1)]
    project, _ = start(tmp_path, "sarcasm-slander", rows)
    erase(find_traces(project, Request(post=f"{SECRET}#1")), None)
    summary = import_file(project, tmp_path / "rows.jsonl")
    assert (summary.erased, summary.known, summary.new, Item.objects.count()) == (1, 1, 0, 2)
    assert holders(SECRET) == set()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="about SQLite's log")
def test_a_log_that_a_reader_held_is_reported_and_cleaned_later(tmp_path, monkeypatch):
    monkeypatch.setattr("annotation.erasing.cleaning.CHECKPOINT_MILLISECONDS", 10)
    project, client = start(tmp_path, "harmful", [{"id": "x", "text": SECRET}])
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM annotation_post")
        page = erase(find_traces(project, Request(post="x")), None).get_absolute_url()
    assert "may still hold" in client.get(page).text
    assert "may still hold" not in client.post(page, {"compact": ""}, follow=True).text
    assert holders(SECRET) == set()


def test_a_large_project_is_searched_and_erased_by_jobs_that_keep_no_name(tmp_path, monkeypatch):
    monkeypatch.setattr("annotation.erasing.jobs.AT_ONCE", 2)
    rows = [{"id": "x", "author": NAME, "text": SECRET}, {"id": "reply", "text": f">{SECRET}\n本当？"}]
    project, client = start(tmp_path, "harmful", [*abuse(), *rows])
    assert client.post("/p/forum/settings/erase/", {"author": "nobody"}).status_code == 422
    following = client.post("/p/forum/settings/erase/", {"author": NAME}).url
    assert "Finding what would go" in client.get(following).text
    do_jobs()
    shown = client.get(following)
    assert (shown.context["counts"]["posts"], shown.context["counts"]["quotations"]) == (1, 1)
    assert NAME not in str(list(Job.objects.values_list("parameters", "result")))
    asked = {"author": shown.context["form"]["author"].value(), "seal": shown.context["seal"]}
    following = client.post("/p/forum/settings/erase/", asked).url
    assert project.posts.count() == 22
    do_jobs()
    assert "The text has been erased" in client.get(following, follow=True).text
    project.refresh_from_db()
    assert (project.posts.count(), project.item_count, project.waiting_count) == (21, 21, 1)
    assert holders(NAME) | holders(SECRET) == set()
    answer = client.post("/api/projects/forum/erasures/", {"post": "p3"})
    do_jobs()
    assert (answer.status_code, Job.objects.get(id=answer.json()["id"]).result["counts"]["posts"]) == (202, 1)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="about SQLite's file")
def test_a_large_file_is_overwritten_at_once_and_written_afresh_when_nobody_works(tmp_path, monkeypatch):
    monkeypatch.setattr(cleaning, "AT_ONCE_BYTES", 0)
    project, _ = start(tmp_path, "harmful", [{"id": "x", "text": SECRET}, {"id": "y", "text": "残る投稿"}])
    erasure = erase(find_traces(project, Request(post="x")), None)
    assert (erasure.compacted, holders(SECRET)) == (False, set())
    clock = iter([0, 0, 599, 599, 700, 700, 1299, 1299, 1300, 1300])
    monkeypatch.setattr(cleaning, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    cleaning.clean_when_quiet(), cleaning.clean_when_quiet()
    import_file(project, forum.write_rows(tmp_path / "more.jsonl", [{"id": "z", "text": "新しい投稿"}]))
    cleaning.clean_when_quiet(), cleaning.clean_when_quiet()
    assert not Job.objects.filter(kind="clean-file").exists()
    cleaning.clean_when_quiet(), do_jobs(), erasure.refresh_from_db()
    assert erasure.compacted


def test_other_people_may_still_write_a_short_text(tmp_path):
    rows = [{"id": id_, "text": "草", "annotator": "kei", "label": "harmless"} for id_ in "ab"]
    project, _ = start(tmp_path, "harmful", rows)
    arguments = ("erase", "--project", "forum", "--post", "a")
    call_command(*arguments, stdout=io.StringIO())
    assert project.posts.count() == 2
    call_command(*arguments, "--confirm", stdout=io.StringIO())
    summary = import_file(project, forum.write_rows(tmp_path / "b.jsonl", [*rows, {"id": "c", "text": "草"}]))
    assert (summary.erased, summary.new, Annotation.objects.get().item.post.external_id) == (1, 1, "b")


def test_an_unclear_request_or_a_running_job_erases_nothing(tmp_path):
    rows = [{"id": "1", "thread": thread, "text": thread, "author": "名無しさん"} for thread in "ab"]
    project, _ = start(tmp_path, "harmful", rows)
    project.jobs.create(kind="run", state="running")
    for request, cause in [
        (Request(), "either"),
        (Request(post="1"), "several threads"),
        (Request(author="名無しさん"), "Many people"),
        (Request(post="1", thread="a"), "under way"),
    ]:
        with pytest.raises(Refusal, match=cause):
            erase(find_traces(project, request), None)
    assert project.posts.count() == 2


@given(
    st.text("あい", max_size=30), st.text("かきく", min_size=15, max_size=40), st.text("あい", max_size=30)
)
def test_a_quotation_is_found_wherever_it_starts(before, text, after):
    assert Quotations([text]).masked(before + text + after) == before + "〓" * len(text) + after
