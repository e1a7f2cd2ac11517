import html
import re

import pytest

from annotation.models import Item
from annotation.pairs import Draw, draw_pairs
from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import Case
from modeling.runs.training import train_now
from modeling.text.analysis import Text
from modeling.verification.marking import marked
from tests.modeling.pair_pages.conftest import command
from tests.modeling.pair_pages.forum import SMALL, post, write_rows

RUN, API = "/p/forum/runs/1/", "/api/projects/forum/runs/1/"


@pytest.mark.parametrize(("method", "more"), [("auto", {}), ("b-dif", {"trees": 10})])
def test_the_slider_starts_at_the_runs_figures_and_each_number_leads_to_its_cases(
    project, researcher, method, more
):
    run = train_now(project, method, SMALL | more)
    (passed, alarms), (missed, found) = confusion = run.figures["confusion"]
    curves = researcher.get(API + "curves/").json()
    assert curves["label"] == "different"
    for cell in curves["confusion"]:
        assert cell["counts"][curves["start"]] == confusion[cell["truth"]][cell["predicted"]]

    page = researcher.get(RUN)
    shown = {name: figure.value for name, _, figure, _ in page.context["measures"]}
    assert shown["False positive rate"] == pytest.approx(alarms / (passed + alarms))
    assert shown["False negative rate"] == pytest.approx(missed / (missed + found))
    assert ("Style only" in page.text) == (method == "auto")
    for link in set(re.findall(r'href="([^"]*/cases/[^"]*)"', page.text)):
        assert researcher.get(html.unescape(link)).status_code == 200, link
    for _, _, groups in page.context["breakdowns"]:
        for group in groups:
            wrong = researcher.get(f"{API}cases/?{group.query}&outcome=wrong").json()
            assert wrong["count"] == group.errors.false_alarms + group.errors.misses
    for _, _, groups in page.context["breakdowns"][:2]:
        assert sum(group.errors.cases for group in groups) == run.figures["support"]
    style = researcher.get(API + "cases/?variant=style&truth=same&predicted=different").json()
    assert style["count"] == run.report["style"]["confusion"][0][1]


def test_a_runs_own_cases_are_not_items(run, researcher):
    assert researcher.get(RUN + "items/?outcome=wrong").url == RUN + "cases/?outcome=wrong"
    assert "cases/" in researcher.get(API + "predictions/").text
    assert researcher.get(RUN + "cases/?length=long").status_code == 422
    assert researcher.get(RUN + "cases/99999/").status_code == 404
    case = researcher.get(RUN + "cases/0/").text
    assert '<mark class="for-' in case and 'class="correction"' not in case

    run.project.posts.all().delete()
    assert "removed since" in researcher.get(RUN + "cases/").text
    assert researcher.get(RUN + "cases/0/").status_code == 422


def test_people_stand_beside_the_model_on_the_pairs_that_they_answered(project, researcher):
    items = Item.objects.filter(id__in=draw_pairs(project, Draw(count=4)))
    labels = {label.key: label for label in project.labels.all()}
    for name, answers in {"a": "rrw?", "b": "rrr", "c": "rw"}.items():
        person = project.annotators.create(name=name)
        for item, answer in zip(items.order_by("id"), answers, strict=False):
            key = (
                "unknown" if answer == "?" else "same" if item.same_author == (answer == "r") else "different"
            )
            item.annotations.create(annotator=person, label=labels[key])
    train_now(project, parameters=SMALL)

    people = researcher.get(RUN).context["people"]
    assert [(each["name"], each["pairs"], each["accuracy"], each["c_at_1"]) for each in people] == [
        ("", 4, 0.5, 0.75),
        ("a", 4, 0.5, 0.625),
        ("b", 3, 1, 1),
        ("c", 2, 0.5, 0.5),
    ]
    cases = researcher.get(API + "cases/", {"person": people[2]["key"]}).json()["results"]
    assert sum(case["truth"] == case["predicted"] for case in cases) / 3 == people[2]["model_accuracy"]
    [wrong] = researcher.get(API + "cases/", {"person": people[1]["key"], "answer": "wrong"}).json()[
        "results"
    ]
    assert wrong["item"] == items.order_by("id")[2].id


def test_a_run_on_labelled_pairs_lets_them_be_relabelled(project, researcher, tmp_path):
    rows = [
        {
            "references": [post(n, 0)],
            "text": post(n + 100 * (n % 2), 1),
            "label": ["same", "different"][n % 2],
        }
        for n in range(100, 130)
    ]
    command("import", write_rows(tmp_path / "pairs.jsonl", rows))
    # At the default limits, no author of the forum has enough text.
    train_now(project)
    assert researcher.get(RUN).context["people"] == []
    worst = researcher.get(API + "cases/").json()["results"][0]
    address = f"{RUN}items/{worst['item']}/"
    assert address in researcher.get(f"{RUN}cases/{worst['case']}/").text
    unknown = project.labels.get(key="unknown")
    assert "Changed to" in researcher.post(address, {"truth": worst["truth"], "label": unknown.id}).text


def test_the_weightiest_feature_is_marked_on_both_sides():
    evidence = [Evidence("ね。", "style", -2, ((3, 5),)), Evidence("すね", "style", 1, ((2, 4),))]
    sides = marked(Case((Text("晴れだね。"),), Text("雨ですね。")), evidence)
    assert [(piece.text, piece.mark) for piece in sides.questioned] == [
        ("雨で", ""),
        ("す", "for-different"),
        ("ね。", "for-same"),
    ]
    assert [(piece.text, piece.mark) for piece in sides.references[0]] == [
        ("晴れだ", ""),
        ("ね。", "for-same"),
    ]
