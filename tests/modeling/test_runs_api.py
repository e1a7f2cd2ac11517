import pytest

from annotation.jobs import work_on
from annotation.models import Role
from modeling.runs.training import train_now
from tests.modeling.corpus import add_posts, posts

API = "/api/projects/forum"


@pytest.fixture
def client(project, member):
    add_posts(project, posts())
    return member(Role.RESEARCHER)


def post(client, path, **body):
    return client.post(API + path, body, content_type="application/json")


def test_a_program_queues_reads_activates_and_scores(project, client):
    train_now(project)
    job = post(client, "/runs/", method="naive-bayes", parameters={"alpha": 0.5})
    assert (job.status_code, job.json()["state"]) == (202, "queued")
    work_on(job.json()["id"])
    assert client.get(f"{API}/jobs/{job.json()['id']}/").json()["result"] == {"run": 2}
    assert [(run["number"], run["active"]) for run in client.get(f"{API}/runs/").json()] == [
        (2, False),
        (1, True),
    ]
    post(client, "/runs/2/activate/")
    run = client.get(f"{API}/runs/2/").json()
    assert (run["active"], run["parameters"], run["figures"]["macro_f1"]) == (True, {"alpha": 0.5}, 1)

    answer = post(client, "/score/", texts=[" 無能だ", "親切だ"]).json()
    assert (answer["run"], [result["label"] for result in answer["results"]]) == (2, ["harmful", "harmless"])
    assert answer["results"][0]["reasons"][0].items() >= {"text": "無能", "start": 1, "end": 3}.items()


def test_methods_are_listed_with_their_parameters(client):
    methods = {method["name"]: method["parameters"] for method in client.get(f"{API}/methods/").json()}
    assert list(methods)[:3] == ["auto", "linear", "naive-bayes"]
    assert "sarcasm-patterns" not in methods
    expected = {"name": "alpha", "type": "number", "default": 1, "minimum": 0.001, "maximum": 100}
    assert methods["naive-bayes"][0].items() >= expected.items()


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/runs/", {"method": "svm"}, 422, "no method"),
        ("/runs/", {"parameters": {"seed": -1}}, 422, "seed must be"),
        ("/runs/", {"parameters": [1]}, 400, "dictionary"),
        ("/runs/9/activate/", {}, 404, "No Run"),
        ("/score/", {"texts": ["あ"]}, 422, "no model yet"),
        ("/score/", {"texts": "あ"}, 400, "list"),
        ("/score/", {"texts": [""]}, 422, "empty"),
        ("/score/", {"texts": ["あ"] * 1001}, 422, "1000 texts"),
        ("/score/", {"texts": ["a" * 500_001] * 2}, 422, "1000000 characters"),
    ],
)
def test_a_bad_request_is_told_its_cause(client, path, body, status, cause):
    response = post(client, path, **body)
    assert (response.status_code, cause in response.text) == (status, True)
