import io
import json

import krippendorff
import pytest
from django.core.management import call_command

from annotation.deciding.aside import set_aside
from annotation.deciding.consensus import rule
from annotation.guidelines import publish_guidelines
from annotation.labels import merge_label
from annotation.models import Annotation, Item, Role

API, PAGE = "/api/projects/forum/agreement/", "/p/forum/team/agreement/"
KEYS = {"h": "harmful", "n": "harmless", "u": "unknown"}


@pytest.fixture
def voted(add_posts):
    """Imports each person's labels, one letter an item."""

    def add(**people):
        return add_posts(
            {"id": f"p{at}", "text": f"投稿 {at}", "annotator": name, "label": KEYS[letter]}
            for name, letters in people.items()
            for at, letter in enumerate(letters)
            if letter in KEYS
        )

    return add


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


def answer_again(project, name, item, key, **fields):
    person = project.annotators.get(name=name)
    person.annotations.filter(item_id=item).update(current=False)
    label = project.labels.get(key=key) if key else None
    Annotation.objects.create(item_id=item, annotator=person, label=label, **fields)


def command(*options):
    output = io.StringIO()
    call_command("agreement", "--project", "forum", *options, stdout=output)
    return output.getvalue()


def test_the_command_the_api_and_the_page_give_the_same_figures(voted, researcher):
    # Krippendorff's binary example (2011, part A): alpha is 0.095.
    voted(meg="nhnnnnnnhn", owen="hhhnnhnnnn")
    found = json.loads(command("--json"))
    assert found == researcher.get(API).json()
    assert (round(found["alpha"], 3), found["items"], found["disputed"]) == (0.095, 10, 4)
    assert found["interval"][0] < found["alpha"] < found["interval"][1]
    assert found["confusions"] == [{"first": "harmful", "second": "harmless", "items": 4, "share": 1}]
    # They agree on 0.6, and by chance on 0.2 × 0.4 + 0.8 × 0.6.
    assert found["pairs"][0]["kappa"] == pytest.approx(0.04 / 0.44)
    assert "0.095" in command() and "meg / owen" in command()
    assert "Too few items" in researcher.get(PAGE).text


def test_alpha_on_real_votes_matches_the_library(shared, project, add_posts, researcher):
    posts = list(map(json.loads, (shared / "data/toxic_votes.jsonl").read_text("utf-8").splitlines()))
    keys = dict(zip(posts[0]["votes"], ("harmless", "unknown", "harmful", "harmful"), strict=True))
    cast = [[keys[name] for name, count in post["votes"].items() for _ in range(count)] for post in posts]
    add_posts(
        {"id": post["id"], "text": post["text"], "annotator": f"a{at}", "label": key}
        for post, votes in zip(posts, cast, strict=True)
        for at, key in enumerate(votes)
    )
    counts = [[votes.count(key) for key in KEYS.values()] for votes in cast]
    theirs = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert researcher.get(API).json()["alpha"] == pytest.approx(theirs)


def test_without_overlap_there_is_no_figure_and_the_page_says_what_to_do(voted, researcher):
    for _ in ("empty", "labelled once"):
        found = researcher.get(API).json()
        assert (found["alpha"], found["fleiss_kappa"], found["verdict"]) == (None, None, "no-overlap")
        assert "Have two or more people label the same items" in researcher.get(PAGE).text
        assert "cannot be measured" in command()
        assert researcher.get(f"{PAGE}items/?disputed=1").status_code == 200
        voted(ann="hn--", bob="--hn")


def test_one_label_throughout_gives_null(voted, researcher):
    voted(ann="nnn", bob="nnn")
    assert "NaN" not in command("--json") and json.loads(command("--json"))["verdict"] == "one-label"
    assert "cannot be told from chance" in researcher.get(PAGE).text


def test_review_and_what_follows_it_change_nothing(project, voted, researcher):
    items = voted(ann="hnhn", bob="hnnn", cyd="h---")
    before = researcher.get(API).json()
    rule(project, Item.objects.get(id=items[2]), project.labels.get(key="harmful"), None)
    answer_again(project, "bob", items[2], "harmful", blind=False)
    answer_again(project, "cyd", items[1], "harmful", blind=False)
    answer_again(project, "cyd", items[2], "harmful", purpose="check")
    answer_again(project, "cyd", items[3], None, skipped=True)
    answer_again(project, "ann", items[0], "harmful", decides=False, flagged=True)
    assert researcher.get(API).json() == before


def test_coming_round_to_a_ruling_on_the_labelling_screen_does_not_raise_agreement(
    project, voted, researcher, turn
):
    items = voted(ann="hn")
    harmful, harmless = (project.labels.get(key=key) for key in ("harmful", "harmless"))
    turn(researcher, *({"entry": f"e{item}", "item": item, "label": harmless.key} for item in items))
    rule(project, Item.objects.get(id=items[0]), harmful, None)
    turn(researcher, {"entry": "again", "item": items[0], "label": harmful.key})
    assert Annotation.objects.get(entry="again").current
    found = researcher.get(API).json()
    assert (found["items"], found["disputed"]) == (2, 1)


def test_a_blind_correction_counts_and_an_undo_takes_the_label_out(project, voted, researcher):
    items = voted(ann="hnhn", bob="hnnh")
    answer_again(project, "bob", items[2], "harmful")
    answer_again(project, "bob", items[3], None)
    late = project.annotators.get(name="bob").annotations
    late.create(item_id=items[0], label=project.labels.get(key="unknown"), current=False)
    found = researcher.get(API).json()
    assert (found["alpha"], found["items"]) == (1, 3)


def test_people_set_aside_are_left_out_and_merged_labels_are_one(project, voted, researcher):
    items = voted(ann="hnun", bob="hnnn", cyd="nhhh")
    answer_again(project, "ann", items[2], "harmful", blind=False)
    set_aside(project.annotators.get(name="cyd"), True, None)
    merge_label(project.labels.get(key="unknown"), project.labels.get(key="harmless"))
    found = researcher.get(API).json()
    assert (found["alpha"], found["people"]) == (1, 2)
    assert [each["label"] for each in found["labels"]] == ["harmful", "harmless"]


def test_each_version_of_the_guidelines_keeps_its_own_labels(project, voted, researcher):
    items = voted(ann="hnhn", bob="nhnh")
    Annotation.objects.update(guideline_version=1, current=False)
    publish_guidelines(project, "明確な基準", None)
    for name in ("ann", "bob"):
        answer_again(project, name, items[0], "harmful", guideline_version=2)
        answer_again(project, name, items[1], "harmless", guideline_version=2)
    found = researcher.get(API).json()
    assert (found["alpha"], found["items"]) == (1, 2)
    assert [(v["version"], v["alpha"], v["items"]) for v in found["versions"]] == [(1, -0.75, 4), (2, 1, 2)]
    assert researcher.get(f"{API}?version=1").json()["alpha"] == -0.75
    assert "-0.75" in researcher.get(f"{PAGE}?version=1").text


def test_a_figure_leads_to_exactly_its_items(project, voted, researcher):
    items = voted(**{"ann": "hnhuh", "<b>ob": "hnnn-", "cyd": "hu---"})
    ann, bob = (project.annotators.get(name=name).id for name in ("ann", "<b>ob"))
    harmful, harmless, _ = project.labels.values_list("id", flat=True)

    def listed(query):
        response = researcher.get(f"{PAGE}items/?{query}")
        assert "<b>" not in response.text
        return [items.index(each.row.item.id) for each in response.context["page"]]

    assert listed("") == [0, 1, 2, 3]
    assert listed("disputed=1") == listed(f"annotator={ann}&disputed=1") == [1, 2, 3]
    assert listed(f"annotator={ann}&annotator={bob}&disputed=1") == [2, 3]
    assert listed(f"label={harmful}") == [0, 2]
    assert listed(f"label={harmful}&label={harmless}") == [2]
    assert "<b>" not in researcher.get(PAGE).text


@pytest.mark.parametrize("query", ["version=x", "version=-1", "version=99", "version=" + "9" * 40])
def test_a_version_that_does_not_exist_is_refused(researcher, query):
    assert researcher.get(f"{PAGE}?{query}").status_code == 422
    assert researcher.get(f"{API}?{query}").status_code in (400, 422)
