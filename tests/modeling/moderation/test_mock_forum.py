"""A real server and worker, and a forum beside them."""

from tests.modeling.corpus import posts
from tests.modeling.moderation.forum import Forum
from tests.server import eventually


def test_a_forum_goes_from_an_empty_project_to_a_trained_filter(server):
    owner, api = server.session(), f"{server.url}/api/projects/forum/"

    def call(session, method, address, /, **body):
        response = session.request(method, api + address, json=body)
        assert response.ok, response.text
        return response.json()

    owner.post(f"{server.url}/api/projects/", json={"name": "forum", "task": "harmful"})
    harmful = next(label for label in call(owner, "GET", "labels/") if label["key"] == "harmful")
    # The list wrongly holds 親切, and misses 馬鹿.
    call(owner, "PUT", f"labels/{harmful['id']}/words/", words=["無能", "クズ", "親切"])
    call(owner, "PATCH", "filter/", sample_percent=100)
    moderator = server.session(server.invite(owner, "forum", role=20), "moderator")
    truth = {str(number): row for number, row in enumerate(posts())}

    def rule_on(count):
        for _ in range(count):
            case = call(moderator, "POST", "moderation/")["cases"][0]
            action = "delete" if truth[case["id"]][1] == "harmful" else "restore"
            call(moderator, "POST", f"submissions/{case['submission']}/ruling/", action=action)

    with Forum(api) as forum:
        forum.session.headers["Authorization"] = (
            "Bearer " + server.command("token", "--project", "forum").strip()
        )
        forum.secret = call(owner, "PUT", "filter/webhook/", url=forum.url)["secret"]
        assert not any(forum.write(id_, text)["measured"] for id_, (text, _) in truth.items())
        assert len(forum.hidden) == 45

        rule_on(40)
        eventually(lambda: len(forum.events) == 40)
        forum.stop()
        rule_on(10)
        eventually(lambda: call(owner, "GET", "filter/webhook/")["failures"])
        assert call(owner, "GET", "filter/webhook/")["undelivered"] == 10
        forum.start()
        rule_on(40)
        eventually(lambda: len(forum.events) == 90)
        assert forum.events == call(forum.session, "GET", "rulings/")["events"]
        assert forum.hidden == {id_ for id_, (_, label) in truth.items() if label == "harmful"}

        total = call(owner, "GET", "filter/monitor/")["total"]
        assert (total["posts"], total["held"], total["estimated_misses"]) == (90, 45, 15)
        assert total["overturned"]["value"] == 15 / 45

        call(owner, "POST", "runs/", method="linear")
        eventually(lambda: call(forum.session, "POST", "score/", text="こんにちは")["run"])
        missed, overturned = forum.write("x", "あの人は馬鹿だね"), forum.write("y", "あの人は親切だね")
        assert (missed["action"], missed["measured"], overturned["action"]) == ("hold", True, "allow")
