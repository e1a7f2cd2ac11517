import time
from contextlib import suppress

import pytest
from django.utils import timezone

from annotation import jobs
from annotation.models import Job, Role, User
from modeling.models.moderation import Webhook
from modeling.moderation import delivering
from modeling.moderation.webhooks import retry_now, start_due_delivery
from tests.modeling.moderation.conftest import API, post

HOOK = API + "filter/webhook/"


@pytest.fixture
def administrator(client, project):
    client.force_login(User.objects.create_superuser("root"))
    return client


@pytest.fixture
def rulings(administrator, receiver, send, moderator):
    receiver.secret = administrator.put(HOOK, {"url": receiver.url}, "application/json").json()["secret"]
    return [moderator.rule(send(id_, f"バカ {id_}"), "delete") for id_ in "ab"]


def work():
    start_due_delivery()
    for job in Job.objects.filter(kind="webhook", state="queued"):
        jobs.work_on(job.id)
    return Webhook.objects.get()


def pause(hook):
    return (hook.due - timezone.now()).total_seconds()


def test_the_signature_is_that_of_the_specifications_example():
    example = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330
    signed = delivering.signature(*example, b'{"test": 2432232314}')
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_only_the_administrator_sets_the_address_or_sees_all_of_it(rulings, receiver, member):
    owner = member(Role.OWNER)
    assert owner.put(HOOK, {"url": receiver.url + "x"}, "application/json").status_code == 403
    assert owner.post("/p/forum/filter/webhook/", {"url": receiver.url + "x"}).status_code == 403
    assert owner.delete(HOOK).status_code == 403
    assert Webhook.objects.get().url == receiver.url
    for address in (HOOK, "/p/forum/filter/webhook/"):
        page = owner.get(address).text
        assert str(receiver.port) in page and "key=abc" not in page and receiver.secret not in page


@pytest.mark.parametrize(
    "url", ["ftp://{}/", "{}", "http://me:pw@{}/", "http://{}/a b", "http://{}x/", "http:///"]
)
def test_a_malformed_address_is_refused(administrator, receiver, url):
    body = {"url": url.format(f"127.0.0.1:{receiver.port}")}
    assert administrator.put(HOOK, body, "application/json").status_code == 422


def test_a_failure_is_retried_later_under_the_same_id_and_in_order(project, rulings, receiver):
    receiver.answer = lambda handler: handler.reply(500)
    for _ in range(4):
        retry_now(project)
        hook = work()
    assert hook.failures == work().failures == 4 and 30 < pause(hook) <= 72
    receiver.answer = None
    retry_now(project)
    assert work().failures == 0
    assert receiver.events == rulings
    assert len(receiver.requests) == 6 and len(set(receiver.requests)) == 2
    assert Job.objects.filter(kind="webhook").count() == 1


def test_a_redirect_is_not_followed(rulings, receiver, administrator):
    receiver.answer = lambda handler: handler.reply(307, [("Location", "/elsewhere")])
    work()
    assert [path for path, _ in receiver.requests] == ["/rulings?key=abc"]
    assert "redirects" in administrator.get("/p/forum/filter/webhook/").text


def test_the_receiver_can_ask_for_a_pause_or_an_end(project, rulings, receiver, administrator):
    receiver.answer = lambda handler: handler.reply(429, [("Retry-After", "600")])
    assert 500 < pause(work()) <= 600
    receiver.answer = lambda handler: handler.reply(410)
    retry_now(project)
    work()
    assert administrator.get(HOOK).json()["stopped"]
    receiver.answer = None
    post(administrator, "filter/webhook/retry/", {"skip": rulings[0]["cursor"]}, 204)
    work()
    assert receiver.events == rulings[1:]


@pytest.mark.parametrize(("opening", "failures"), [(b"HTTP/1.1 ", 1), (b"HTTP/1.1 200 OK\r\n\r\n", 0)])
def test_an_answer_without_end_does_not_hold_the_worker(rulings, receiver, monkeypatch, opening, failures):
    def drip(handler):
        with suppress(OSError):
            handler.wfile.write(opening)
            while True:
                handler.wfile.write(b"x")
                time.sleep(0.05)

    monkeypatch.setattr(delivering, "TIMEOUT_SECONDS", 1.5)
    receiver.answer = drip
    assert work().failures == failures


def test_a_delivery_whose_worker_died_is_taken_up_again(rulings, receiver):
    start_due_delivery()
    Job.objects.update(state="running", attempts=jobs.MAX_ATTEMPTS, missed_beats=jobs.MAX_MISSED_BEATS)
    work()
    assert receiver.events == []
    jobs.recover_stalled_jobs()
    work()
    assert receiver.events == rulings
