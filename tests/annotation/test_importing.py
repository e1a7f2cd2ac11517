import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import jobs
from annotation.deciding.consensus import rule
from annotation.importing import File, Order, import_file, import_now, planning, preview, queue_import
from annotation.importing.storing import Store
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Job, Post, Ruling
from annotation.projects import create_project


@pytest.fixture
def order(tmp_path):
    def make(content, name="posts.csv", **choices):
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return Order([File.at(tmp_path / name)], **choices)

    return make


@pytest.fixture
def load(project, order):
    """Imports, and checks that the preview foretold the outcome."""

    def run(content, into=project, **choices):
        foretold = preview(into, order(content, **choices)).summary
        summary = import_now(into, order(content, **choices))
        assert summary == foretold
        return summary

    return run


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(planning, "BATCH_ROWS", 2)
    monkeypatch.setattr("annotation.formats.shelf.HELD", 2)


def counts(summary):
    return summary.new, summary.known, summary.conflicting


def stored(project, *fields):
    return list(Item.objects.of(project).order_by("id").values_list(*fields or ("post__text", "label__key")))


def test_a_file_imported_twice_adds_nothing(project, load):
    content = "text,label\nＡＢ,有害\nＡＢ,Harmless\nい,\n"
    assert counts(load(content)) == (3, 0, 0)
    assert counts(load(content)) == (0, 3, 0)
    assert stored(project) == [("ＡＢ", "harmful"), ("ＡＢ", "harmless"), ("い", None)]
    assert (project.item_count, project.waiting_count, project.label_changes) == (3, 1, 2)
    assert (project.sources.count(), project.posts.earliest("id").folded) == (1, "ab")


def test_a_grown_thread_adds_only_its_new_posts(load):
    line = "名無し<><>2020/01/02 ID:abc<> 草 <>\n"
    load(line * 2, name="1.dat")
    assert counts(load(line * 3, name="1.dat")) == (1, 2, 0)
    assert counts(load(line.replace("01/02", "01/03") * 3, name="2.dat")) == (3, 0, 0)


def test_one_id_with_two_texts_is_listed_unless_both_are_kept(project, load):
    load("id,text\n1,あ\n")
    summary = load("id,text\n1,い\n2,あ\n2,う\n")
    assert (counts(summary), [found.line for found in summary.findings]) == ((1, 0, 2), [2, 4])
    assert load("id,text\n1,い\n", keep_both=True).new == 1
    assert counts(load("id,text\n1,い\n1,あ\n")) == (0, 2, 0)
    assert stored(project, "post__external_id", "post__text") == [("1", "あ"), ("2", "あ"), ("1", "い")]


def test_ids_repeat_across_threads_and_match_where_one_side_has_none(load):
    load("id,text\n1,草\n")
    assert counts(load("thread,id,text\nA,1,草\nB,1,草\nC,1,別\n")) == (2, 1, 0)
    assert counts(load("id,text\n1,別\n")) == (0, 1, 0)


def test_windows_line_ends_do_not_make_a_conflict(load):
    load('id,text\n1,"あ\nい"\n')
    assert counts(load('id,text\r\n1,"あ\r\nい"\r\n')) == (0, 1, 0)


def test_labels_reach_known_posts_and_replace_others_only_on_request(project, load):
    load("id,text,label\n1,あ,\n2,い,無害\n")
    content = "id,text,label\n1,あ,有害\n2,い,有害\n"
    summary = load(content)
    assert (summary.labels, summary.differing, project.waiting_count) == (1, 1, 0)
    assert stored(project) == [("あ", "harmful"), ("い", "harmless")]
    assert load(content, replace_labels=True).replaced == 1
    assert stored(project, "label__key", "origin") == [("harmful", "imported"), ("harmful", "ruling")]
    assert list(Ruling.objects.values_list("previous__key", "label__key")) == [("harmless", "harmful")]


def test_a_label_given_during_the_import_stands(project, load, order, monkeypatch):
    load("id,text\n1,あ\n")
    harmless = project.labels.get(key="harmless")
    monkeypatch.setattr(
        Store, "complete_new_items", lambda _: rule(project, Item.objects.get(), harmless, None)
    )
    summary = import_now(project, order("id,text,label\n1,あ,有害\n"))
    assert (stored(project), summary.labels, summary.differing) == ([("あ", "harmless")], 0, 1)


def test_annotators_share_an_item_and_vote(project, load, small_batches):
    project.annotations_per_item = 2
    project.save()
    rows = [
        "1,あ,有害,x",
        "2,い,有害,x",
        "3,う,無害,x",
        "4,え,無害,x",
        "1,あ,有害,y",
        "2,い,無害,y",
        "4,え,有害,",
    ]
    content = "\n".join(["id,text,label,annotator", *rows])
    summary = load(content)
    assert (counts(summary), summary.annotations) == ((4, 0, 0), 6)
    assert stored(project, "label__key", "origin", "needed") == [
        ("harmful", "consensus", 0),
        (None, "", 0),
        (None, "", 1),
        ("harmful", "imported", 0),
    ]
    assert not load(content).changes_something
    load("id,text,label,annotator\n3,う,無害,y\n")
    assert (stored(project)[2], project.waiting_count) == (("う", "harmless"), 0)


def test_a_changed_answer_is_reported_and_on_request_added_to_the_history(project, load):
    load("id,text,label,annotator\n1,あ,有害,x\n")
    changed = "id,text,label,annotator\n1,あ,無害,x\n"
    assert (load(changed).differing, stored(project)) == (1, [("あ", "harmful")])
    load(changed, replace_labels=True)
    assert stored(project) == [("あ", "harmless")]
    assert list(Annotation.objects.order_by("id").values_list("current", flat=True)) == [False, True]


def test_a_label_that_the_project_lacks_is_reported_then_mapped_or_added(project, load):
    content = "text,label\nあ,NG\nい,ｎｇ\nう,宣伝\n"
    assert load(content).unknown_labels == {"NG": 2, "宣伝": 1}
    assert (project.labels.count(), project.waiting_count) == (3, 3)
    assert load(content, label_map={"NG": "有害", "宣伝": "宣伝"}).added_labels == ["宣伝"]
    assert stored(project) == [("あ", "harmful"), ("い", "harmful"), ("う", "宣伝")]
    with pytest.raises(Refusal, match="no label “spam”"):
        load(content, label_map={"NG": "spam"})


def test_a_custom_project_takes_the_labels_of_its_first_file(load):
    custom = create_project("custom")
    load("text,label\nあ,Spam\nい,ＳＰＡＭ\nう,ham\n", into=custom)
    assert [label.key for label in custom.labels.active()] == ["Spam", "ham"]
    assert load("text,label\nえ,other\n", into=custom).unknown == 1


def test_a_label_column_of_thousands_of_values_makes_no_labels(load, order):
    content = "text,label\n" + "".join(f"あ,{n}\n" for n in range(3000))
    summary = load(content)
    assert (summary.unknown, len(summary.unknown_labels)) == (3000, 50)
    custom = create_project("custom")
    with pytest.raises(Refusal, match="more than 300 labels"):
        import_now(custom, order(content))
    assert not custom.labels.exists()


def test_a_failed_import_leaves_nothing(db, order, small_batches):
    custom = create_project("custom")
    good, empty = order("text,label\nあ,a\nい,b\nう,a\n"), order("", name="empty.csv")
    with pytest.raises(Refusal, match=r"empty\.csv: The file holds no posts"):
        import_now(custom, Order([*good.files, *empty.files]))
    assert not any(rows.exists() for rows in (Post.objects, Item.objects, custom.labels, custom.sources))


def test_a_cancelled_import_leaves_nothing(project, order, monkeypatch):
    complete = Store.complete_new_items
    monkeypatch.setattr(
        Store, "complete_new_items", lambda store: (complete(store), jobs.cancel_job(Job.objects.get()))
    )
    # Outside a test, the refused transaction is rolled back on its own.
    monkeypatch.setattr(Store, "publish", lambda store: store._progress.check())
    with pytest.raises(Refusal, match="cancelled"):
        import_now(project, order("text,label,annotator\nあ,有害,x\n"))
    assert not any(rows.exists() for rows in (Post.objects, Annotation.objects, project.annotators))


def test_a_killed_import_is_unseen_and_runs_again(db, order, monkeypatch):
    custom = create_project("custom")
    job = queue_import(custom, order("text,label,annotator\nあ,a,x\nい,b,\n"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Store, "publish", lambda _: exit())
        jobs.work_on(job.id)
    custom.refresh_from_db()
    assert (Post.objects.count(), stored(custom), list(custom.labels.listed())) == (2, [], [])
    for _ in range(jobs.MAX_MISSED_BEATS + 1):
        jobs.recover_stalled_jobs()
    jobs.work_on(job.id)
    custom.refresh_from_db()
    assert (Post.objects.count(), stored(custom)) == (2, [("あ", "a"), ("い", "b")])


def test_a_real_corpus_comes_with_its_labels(db, shared):
    custom = create_project("court")
    summary = import_file(custom, shared / "data/slander_court.jsonl")
    assert (summary.new, Item.objects.of(custom).filter(label__key="slander").count()) == (1294, 395)


def test_a_thread_is_known_whatever_its_file_is_called(project, load, order):
    first, reply = "名無し<><>2020/01/02 ID:abc<> 立てた <>C言語\n", "名無し<><>2020/01/03 ID:def<> 乙 <>\n"
    twice = Order([*order(first, name="14.dat").files, *order(first + reply, name="14 (1).dat").files])
    assert counts(import_now(project, twice)) == (2, 1, 0)
    assert counts(load(first + reply * 2, name="C言語.dat")) == (1, 2, 0)
    assert stored(project, "post__thread", "post__external_id")[-1] == ("14", "14#3")
    assert counts(load(first.replace("C言語", "Go"), name="15.dat")) == (1, 0, 0)


def test_known_posts_get_the_columns_that_they_lack_and_keep_their_own(project, load):
    load("id,text,split,板\n1,あ,,なんJ\n2,い,train,\n")
    content = "id,text,split,板,点,number\n1,あ,test,なんJ,3,7\n2,い,test,,,\n"
    summary = load(content)
    assert (summary.filled, summary.changes_something) == (1, True)
    assert [(found.kind, found.line) for found in summary.findings] == [("unapplied", 3)]
    assert stored(project, "post__split", "post__number", "post__extra") == [
        ("test", 7, {"板": "なんJ", "点": "3"}),
        ("train", None, None),
    ]
    assert (project.sources.get().columns, load(content).filled) == (["板", "点"], 0)


def test_a_failed_import_fills_in_nothing(project, load, monkeypatch):
    load("id,text\n1,あ\n")
    monkeypatch.setattr(jobs.Progress, "finish", lambda self, result: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load("id,text,split\n1,あ,test\n")
    assert stored(project, "post__split") == [("",)]


@pytest.mark.parametrize(
    ("written", "labels"),
    [("- N/A #N/A － none null なし", ["none", "null", "なし"]), ("- + n/a", ["-", "+"])],
)
def test_placeholders_are_no_labels(load, written, labels):
    content = "text,label\n" + "".join(f"あ,{label}\n" for label in written.split())
    summary = load(content, into=create_project("own", "custom"))
    assert (summary.added_labels, set(summary.placeholders)) == (labels, set(written.split()) - set(labels))


def test_postgresql_knows_of_a_large_import_at_once(add_posts):
    with CaptureQueriesContext(connection) as queries:
        add_posts(1000)
    analysed = [query["sql"] for query in queries if query["sql"].startswith("ANALYZE")]
    # Before the search for duplicates, and after it.
    assert len(analysed) == 2 * (connection.vendor == "postgresql")
