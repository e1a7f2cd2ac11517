from annotation import jobs
from annotation.models import Job
from modeling.runs.training import train_now
from modeling.verification.tested import case_results
from tests.modeling.pair_pages.conftest import project, run  # noqa: F401
from tests.modeling.pair_pages.forum import SMALL

RUN, API = "/p/forum/runs/1/", "/api/projects/forum/runs/1/"


def listed(client, address=RUN, **query):
    return [row for row, _ in client.get(address + "cases/", query).context["rows"]]


def test_a_cases_cause_follows_its_posts_into_a_later_run(client, run):  # noqa: F811
    worst = listed(client)[0]
    assert client.post(f"{API}errors/{worst.number}/causes/", {"name": "short"}).json()["causes"] == ["short"]
    assert client.put(f"{API}errors/{worst.number}/flag/").status_code == 422
    train_now(run.project, parameters=SMALL)
    (again,) = listed(client, "/p/forum/runs/2/", cause="short", reviewed="yes")
    assert (again.case.questioned, again.case.references) == (worst.case.questioned, worst.case.references)


def test_a_case_is_filtered_compared_and_tried(client, run):  # noqa: F811
    worst, results = listed(client)[0], case_results(run)
    author = worst.case.questioned_author
    assert {row.case.questioned_author for row in listed(client, column="author", value=author)} == {author}

    address = f"{API}errors/{worst.number}/similar/"
    client.get(address)
    jobs.work_on(Job.objects.get(state="queued").id)
    similar = [results[each["id"]] for each in client.get(address).json()]
    assert len(similar) == 3 and worst.case.rotation not in {case.rotation for case in similar}

    texts = client.get(f"{RUN}try/?from={worst.number}").context["texts"]
    assert len(texts["references"].split("\n---\n")) == len(worst.case.references)
    answer = client.post(RUN + "try/", texts).context["answer"]
    asked = {"text": texts["text"], "references": texts["references"].split("\n---\n")}
    assert client.post(API + "try/", asked, "application/json").json()["scores"] == answer.scores
