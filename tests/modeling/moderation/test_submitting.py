from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.deleting import delete_project
from annotation.erasing.bans import Bans
from annotation.erasing.erasing import erase
from annotation.erasing.finding import Request, find_traces
from annotation.importing.removal import remove_source
from annotation.importing.storing import Store
from annotation.messages import Refusal
from annotation.models import Item, Post, Role
from modeling.models.moderation import Event, Submission
from modeling.moderation.placing import place_overdue
from modeling.moderation.submitting import Sent, submit
from modeling.serving.choices import change_filter
from modeling.serving.screening import Incoming
from tests.modeling.moderation.conftest import API, post


def shown(project):
    project.refresh_from_db()
    rows = list(Item.objects.of(project).order_by("id").values_list("post__external_id", "label__key"))
    assert project.item_count == len(rows)
    return rows


def test_it_answers_like_scoring_and_stores_the_post(project, forum, send):
    answer = send(7, "お前はバカだ", thread="t", author="名無し", context="前の投稿")
    assert post(forum, "score/", {"text": "お前はバカだ"}).items() <= answer.items()
    assert (answer["id"], answer["action"], answer["queued"], answer["revision"]) == ("7", "hold", "held", 1)
    stored = Post.objects.get()
    assert (stored.thread, stored.author, stored.extra) == ("t", "名無し", {"context_before": "前の投稿"})
    assert shown(project) == [("7", None)]


def test_a_resend_gets_the_first_answer_though_the_filter_has_changed(project, forum, send):
    first = send("a", "バカ")
    change_filter(project, watch_only=True)
    batch = [{"id": id_, "text": "バカ"} for id_ in "abb"]
    again, new, repeated = post(forum, "submissions/", {"posts": batch})["results"]
    assert (again, repeated) == (first, new)
    assert (new["action"], new["verdict"], new["queued"]) == ("allow", "hold", "watched")
    assert Submission.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_post_sent_by_many_threads_at_once_is_stored_once(project, listed):
    def send(_):
        try:
            return submit(project, [Sent("a", Incoming("バカ"))])[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(send, range(16)))) == 1
    assert shown(project) == [("a", None)]
    assert project.traffic.get().posts == 1


def test_an_edit_is_screened_and_ruled_on_apart(send, moderator):
    answers = [send("a", text) for text in ("こんにちは", "バカだな", "殺すぞ")]
    assert [(each["revision"], each["action"]) for each in answers] == [
        (1, "allow"),
        (2, "hold"),
        (3, "hold"),
    ]
    assert [case["edited"] for case in moderator.next()] == [True, False]
    assert moderator.rule(answers[1], "restore")["data"]["revision"] == 2
    assert [case["text"] for case in moderator.next()] == ["殺すぞ"]
    assert send("a", "バカだな")["ruling"] == "restore"
    assert send("a", "殺すぞ", thread="other")["revision"] == 1


@pytest.mark.parametrize(
    "body",
    [
        {"text": "x"},
        {"id": 1.5, "text": "x"},
        {"id": True, "text": "x"},
        {"id": "a\0", "text": "x"},
        {"id": "a" * 201, "text": "x"},
        {"id": "a", "text": "x" * 200_001},
        {"posts": [{"id": "a", "text": "x"}, {"id": "b", "text": " "}]},
        {"posts": [{"id": "a", "text": "x"}], "thread": "t"},
        {"posts": ["x"]},
        {"posts": []},
        ["x"],
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(forum, send, body):
    assert forum.post(API + "submissions/", body, "application/json").status_code in (400, 422)
    assert not Post.objects.exists()


def test_a_character_that_cannot_be_stored_gets_no_post_past_the_filter(send):
    assert send("a", "\0バカ\ud83d")["action"] == "hold"
    assert Post.objects.get().text == "\ufffdバカ\ufffd"


def test_a_token_cannot_rule_or_draw(forum, send):
    post(forum, f"submissions/{send('a', 'バカ')['submission']}/ruling/", {"action": "restore"}, 401)
    post(forum, "moderation/", status=401)


def test_about_the_chosen_share_of_allowed_posts_is_queued(project, forum, send):
    change_filter(project, sample_percent=20)
    batch = [{"id": number, "text": f"投稿 {number}"} for number in range(1000)]
    results = post(forum, "submissions/", {"posts": batch})["results"]
    # Six standard deviations.
    assert 124 < sum(each["queued"] == "sampled" for each in results) < 276


@pytest.mark.parametrize("fails", [False, True])
def test_a_post_is_ruled_on_during_an_import_and_shows_none_of_it(
    project, send, moderator, add_posts, monkeypatch, fails
):
    publish = Store.publish

    def interrupted(store):
        receipt = send("live", "バカ")
        assert [case["id"] for case in moderator.next()] == ["live"]
        moderator.rule(receipt, "delete")
        place_overdue()
        assert shown(project) == []
        if fails:
            raise Refusal("The job was cancelled.")
        publish(store)

    monkeypatch.setattr(Store, "publish", interrupted)
    if fails:
        with pytest.raises(Refusal):
            add_posts(1)
    else:
        add_posts(1)
    place_overdue()
    assert shown(project) == [("p0", None)] * (not fails) + [("live", "harmful")]


def test_an_import_and_a_submission_of_one_post_share_it(project, send, add_posts):
    send("a", "バカ")
    add_posts([{"id": "a", "text": "バカ"}, {"id": "b", "text": "殺す"}])
    assert send("b", "殺す")["queued"] == "held"
    assert shown(project) == [("a", None), ("b", None)]


def test_duplicates_share_a_label_and_not_an_action(project, send, moderator):
    first, _ = send("a", "バカ"), send("b", "バカ")
    moderator.rule(first, "delete")
    send("c", "バカ")
    assert shown(project) == [("a", "harmful"), ("b", "harmful"), ("c", "harmful")]
    assert project.waiting_count == 0
    assert [case["id"] for case in moderator.next()] == ["b", "c"]


@pytest.mark.django_db(transaction=True)
def test_erasing_removes_all_of_a_post_and_keeps_it_out(project, send, moderator):
    text = "三丁目の山田さんは本当にバカだと思う"
    moderator.rule(send("a", text), "delete")
    send("quote", f"{text}って本当?")
    send("reply", "そうかな", context=text)
    erase(find_traces(project, Request(post="a")), None)
    again = send("a", text)
    send("late", "どうだろう", context=text)
    assert (again["action"], again["submission"]) == ("hold", None)
    assert not Event.objects.exists()
    stored = str([*Post.objects.values(), *Submission.objects.values()])
    assert "山田" not in stored and "バカ" not in stored


def test_removing_the_posts_keeps_the_rulings_and_the_project_can_go(project, forum, send, moderator, member):
    moderator.rule(send("a", "バカ"), "delete")
    held = send("b", "殺す")
    refused = member(Role.OWNER).post(reverse("import-remove", args=["forum", project.sources.get().id]))
    assert refused.status_code == 422 and "wait for a ruling (1)" in refused.text
    moderator.rule(held, "restore")
    remove_source(project, project.sources.get())
    assert (shown(project), moderator.next()) == ([], [])
    assert len(forum.get(API + "rulings/").json()["events"]) == 2
    assert member(Role.RESEARCHER).get("/p/forum/filter/webhook/").status_code == 200
    assert send("b", "殺す")["queued"] == "held"
    delete_project(project)
    assert not Submission.objects.exists()


def test_a_submission_looks_up_only_its_own_bans(project, send):
    bans = Bans(project)
    bans.add([bans.of_author("荒らし"), bans.of_text("消された話")])
    with CaptureQueriesContext(connection) as queries:
        assert send("a", "こんにちは", author="荒らし")["submission"] is None
        assert send("b", "こんにちは", author="名無し", context="消された話")["submission"]
    assert Post.objects.get().extra is None
    reads = [query["sql"] for query in queries if "annotation_ban" in query["sql"]]
    assert reads and all('"digest" IN' in sql or "LIMIT 1" in sql for sql in reads)


def test_a_malformed_post_is_named(forum, listed):
    problem = {"text": ["A text must be a string."]}
    assert post(forum, "submissions/", {"id": 1}, 400) == problem
    batch = {"posts": [{"id": 1, "text": "やあ"}, {"id": 2, "text": None}]}
    assert post(forum, "submissions/", batch, 400) == {"posts": {"2": problem}}


def test_a_ruling_is_listed_with_its_thread_and_revision(send, moderator, member):
    send(5, "バカ", thread="88")
    moderator.rule(send(5, "バカだ", thread="88"), "delete")
    page = member(Role.RESEARCHER).get("/p/forum/filter/webhook/").text
    assert "Thread 88" in page and "Revision 2" in page
