import html
import re

import numpy as np
import pytest
from pytest_django.asserts import assertContains, assertNotContains

from annotation.labels import LabelDetails, add_label, edit_label, merge_label, set_retired
from annotation.models import Item, Post, Role, Ruling
from annotation.projects import create_project
from modeling.runs.activation import activate
from tests.modeling.corpus import add_posts
from tests.modeling.runs import SCORED, add_run

DASHBOARD, RUN = "/p/forum/dashboard/", "/p/forum/runs/1/"


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)


@pytest.fixture
def run(project):
    return add_run(project)


def texts(response):
    return [row.item.text for row, _ in response.context["rows"]]


def listed(client, **query):
    return texts(client.get(RUN + "items/", query))


def correct(client, project, text, key, truth="harmless"):
    item, label = Item.objects.get(post__text=text), project.labels.get(key=key)
    return client.post(f"{RUN}items/{item.id}/", {"label": label.id, "truth": truth})


def test_an_empty_dashboard_names_the_next_step(client, project):
    assertContains(client.get(DASHBOARD), "Import posts")
    add_posts(project, [("未読", None)])
    assertContains(client.get(DASHBOARD), "Start labelling")
    add_posts(project, [("既読", "harmless")])
    assertContains(client.get(DASHBOARD), "Retrain")


def test_the_dashboard_shows_the_figures_and_how_they_were_made(client, run):
    response = client.get(DASHBOARD)
    for shown in (
        "<strong>0.619</strong>",
        "Baseline 0.385",
        "c=0.5",
        "<dd>7</dd>",
        "Left out: 3.",
        "cross-validation",
    ):
        assertContains(response, shown)


def test_the_dashboard_is_the_newest_run_and_the_history_marks_the_active_one(client, project, run):
    activate(run)
    add_run(project, SCORED[:1] + SCORED[-1:])
    assert client.get(DASHBOARD).context["run"].number == 2
    history = client.get("/p/forum/runs/").context["history"]
    assert history["active"] == [True, False]
    assert history["macro_f1"] == pytest.approx([13 / 21, 1])
    assert history["labels"][0]["f1"] == pytest.approx([4 / 7, 1])


def test_each_cell_opens_as_many_items_as_it_counts(client, run):
    cells = re.findall(r'class="cell[^"]*" href="([^"]+)".*?<strong>(\d+)', client.get(RUN).text)
    opened = [(int(count), len(texts(client.get(html.unescape(address))))) for address, count in cells]
    assert opened == [(2, 2), (1, 1), (2, 2), (3, 3)]


def test_the_most_confident_error_comes_first(client, run):
    assert listed(client, outcome="wrong") == ["loud alarm", "missed", "faint alarm"]
    assert listed(client, predicted="harmful") == ["loud alarm", "faint alarm", "barely caught", "caught"]
    assert listed(client, either="harmful", outcome="right") == ["barely caught", "caught"]


def test_items_follow_a_moved_threshold(client, run):
    assert listed(client, outcome="wrong", thresholds="0.22,0.78") == [
        "loud alarm",
        "faint alarm",
        "near miss",
    ]


def test_training_rows_are_not_listed(client, project):
    add_run(project, tested=[True, False, False, True, False, False, False, False])
    assert listed(client) == ["loud alarm", "caught"]
    assertContains(client.get(RUN), "of the test set (2). The others (6) were for training.")


def test_pages_keep_the_filters_and_take_few_queries(client, project, django_assert_max_num_queries):
    add_run(project, [SCORED[0], *((str(n), "harmless", 0.99 - n / 100) for n in range(35))])
    with django_assert_max_num_queries(13):
        assertContains(client.get(RUN + "items/?outcome=wrong"), "?outcome=wrong&amp;page=2")
    assert listed(client, outcome="wrong", page=3) == ["30", "31", "32", "33", "34"]


def test_an_item_is_shown_as_text_under_the_post_it_answers(client, project):
    add_run(
        project, [("最初の投稿", "harmful", 0.9), (">>1 <b>違う</b>", "harmless", 0.9)], thread="t", number=2
    )
    Post.objects.filter(text="最初の投稿").update(number=1)
    response = client.get(RUN + "items/?outcome=wrong")
    assertContains(response, "1: 最初の投稿")
    assertContains(response, "&lt;b&gt;違う")


def test_a_correction_changes_the_label_and_leaves_the_figures(client, project, run):
    assertContains(correct(client, project, "loud alarm", "harmful"), "Changed to Harmful since the run")
    ruling = Ruling.objects.get()
    assert (ruling.item.label.key, ruling.by) == ("harmful", client.user)
    assertContains(client.get(RUN + "items/?truth=harmless"), "Changed to Harmful since the run", count=1)
    assertContains(client.get(RUN), "Labels corrected since this run: 1.")
    assert project.runs.get().figures == run.figures


def test_a_label_confirmed_or_put_back_is_not_a_correction(client, project, run):
    assertContains(correct(client, project, "calm", "harmless"), "Label confirmed")
    correct(client, project, "loud alarm", "harmful")
    correct(client, project, "loud alarm", "harmless")
    assertNotContains(client.get(RUN), "Labels corrected")


def test_a_correction_stays_within_the_project(client, project, run):
    other = create_project("other", "harmful")
    add_posts(other, [("theirs", "harmless")])
    assert correct(client, project, "theirs", "harmful").status_code == 404
    assert correct(client, other, "calm", "harmful").status_code == 422
    assert not Ruling.objects.exists()


def test_a_renamed_label_keeps_its_figures_under_its_new_name(client, project, run):
    edit_label(project.labels.get(key="harmful"), LabelDetails("abuse", name_en="<i>Abuse</i>"))
    assertContains(client.get(RUN), "&lt;i&gt;Abuse")
    assertNotContains(client.get(RUN), "<i>Abuse")
    assert listed(client, truth="harmful") == ["missed", "barely caught", "caught"]


def test_a_merge_is_named_and_is_not_a_change_of_label(client, project, run):
    merge_label(project.labels.get(key="harmful"), project.labels.get(key="unknown"))
    assertContains(client.get(RUN), "since merged into Unknown")
    assertNotContains(client.get(RUN + "items/"), "since the run")


def test_a_retired_label_is_named_and_cannot_be_given(client, project, run):
    set_retired(project.labels.get(key="harmful"), True)
    assertContains(client.get(RUN), "since retired")
    assert correct(client, project, "calm", "harmful").status_code == 422


def test_a_label_that_was_not_tested_says_so(client, project):
    add_run(project, tested=[False] * 3 + [True] * 5)
    assertContains(client.get(RUN), "Not tested", count=1)
    assertNotContains(client.get(RUN), "None")


def test_many_labels_get_a_list_of_confusions_for_a_matrix(client, project):
    keys = [add_label(project, LabelDetails(f"author{n}")).key for n in range(13)]
    add_run(project, [(key, key, np.eye(13)[max(n, 1)]) for n, key in enumerate(keys)], keys)
    assertContains(client.get(RUN), "data-cell=", count=1)
    assertContains(client.get(RUN), "?truth=author0&amp;predicted=author1")


def test_a_threshold_is_saved_and_removed(client, project, run):
    assertContains(client.post(RUN + "thresholds/", {"thresholds": "0.3,0.7"}), "0.300")
    saved = project.runs.get()
    assert (saved.saved_thresholds, saved.thresholds, saved.figures) == ([0.3, 0.7], [0.5, 0.5], run.figures)
    client.post(RUN + "thresholds/")
    assert project.runs.get().saved_thresholds is None


@pytest.mark.parametrize(
    "text", ["0.5", "0,1", "-1,0.5", "nan,0.5", "inf,1", "a,b", "0.2,0.3,0.5", "1e-320,1"]
)
def test_bad_thresholds_are_refused_with_the_labels_they_need(client, project, run, text):
    assertContains(
        client.post(RUN + "thresholds/", {"thresholds": text}), "harmful, harmless", status_code=422
    )
    assert client.get(RUN + "items/", {"thresholds": text}).status_code == 422
    assert project.runs.get().saved_thresholds is None
