from modeling.runs.training import train_now
from modeling.verification.tested import served_threshold
from tests.modeling.pair_pages.forum import SMALL

API = "/api/projects/forum"


def test_cases_are_paired_by_their_posts_and_a_goal_moves_the_served_threshold(project, run, researcher):
    train_now(project, parameters=SMALL)
    train_now(project, parameters=SMALL | {"min_length": 95, "min_texts": 3})
    same, redrawn = (researcher.get(f"{API}/runs/{number}/against/").json() for number in (2, 3))
    assert (same["compared"], same["fixed"], same["broken"]) == (run.figures["support"], 0, 0)
    assert redrawn["relabelled"] == 0
    assert redrawn["compared"] < same["compared"]
    assert "Items compared" in researcher.get("/p/forum/runs/2/against/").text

    goal = {"label": "different", "kind": "budget", "target": 20}
    found = researcher.get(f"{API}/runs/1/goal/", goal).json()
    researcher.put(f"{API}/goal/", goal, "application/json")
    run.refresh_from_db()
    assert served_threshold(run) == found["threshold"] != run.thresholds[1]
    assert "Calibration" in researcher.get("/p/forum/runs/1/goal/").text
