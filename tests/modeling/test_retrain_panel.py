import pytest
from django.template.loader import render_to_string
from django.utils import translation

from annotation.jobs import work_on
from annotation.models import Job, Role
from modeling.runs.activation import active_run
from modeling.runs.retraining import retrain_every
from modeling.runs.training import queue_run, train_now
from tests.modeling.corpus import add_posts, posts

HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)


@translation.override("en")
def panel(project):
    return render_to_string("modeling/retrain_panel.html", {"project": project})


def test_the_button_queues_the_chosen_method_and_leads_to_the_run(project, client, member):
    add_posts(project, posts())
    form = {"method": "naive-bayes", "naive-bayes.alpha": "3", "linear.c": "not for this method"}
    assert "No worker is running" in client.post("/p/forum/retrain/", form, headers=HTMX).text
    job = Job.objects.get()
    work_on(job.id)
    run = project.runs.get()
    assert run.parameters == {"alpha": 3}
    assert client.get(f"/p/forum/retrain/{job.id}/")["HX-Redirect"] == run.get_absolute_url()
    assert "Run 1 is ready." in member(Role.RESEARCHER).get(f"/p/forum/retrain/{job.id}/").text


def test_what_is_missing_is_said_before_and_after_the_press(project, client):
    add_posts(project, posts()[:48])
    response = client.post("/p/forum/retrain/", headers={**HTMX, "Accept-Language": "ja"})
    assert (response.status_code, "「無害」をあと 2 件" in response.text) == (422, True)
    assert "Label 2 more as “Harmless”" in panel(project)


def test_the_last_failure_is_still_shown_on_a_later_visit(project):
    add_posts(project, [("草", "harmful"), ("草", "harmless")] * 5)
    work_on(queue_run(project).id)
    assert "Label more posts with different texts" in panel(project)


@pytest.mark.parametrize(("typed", "status", "saved"), [("50", 200, 50), ("", 200, 0), ("-1", 422, 0)])
def test_automatic_retraining_is_saved_if_it_is_a_count(project, client, typed, status, saved):
    response = client.post("/p/forum/retrain/automatically/", {"every": typed}, headers=HTMX)
    assert (response.status_code, retrain_every(project)) == (status, saved)


def test_a_researcher_activates_a_run_and_goes_back(project, client):
    add_posts(project, posts())
    for run in [train_now(project), train_now(project)][::-1]:
        assert client.post(f"/p/forum/runs/{run.number}/activate/").url == run.get_absolute_url()
        assert active_run(project) == run


def test_a_failed_run_comes_back_with_its_form_open_and_filled_in(project, client):
    add_posts(project, [("草", "harmful"), ("草", "harmless")] * 5)
    work_on((job := queue_run(project, "naive-bayes", {"alpha": 3.5})).id)
    page = client.get(f"/p/forum/retrain/{job.id}/").text
    assert "<details open>" in page
    assert 'value="naive-bayes" checked' in page and 'name="naive-bayes.alpha" value="3.5"' in page
