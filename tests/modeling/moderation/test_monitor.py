from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from statsmodels.stats.proportion import proportion_confint

from annotation.models import Role
from annotation.projects import create_project
from modeling.models.moderation import Submission
from modeling.moderation.monitor import monitor
from modeling.moderation.traffic import hour_of
from modeling.serving.choices import change_filter
from tests.modeling.moderation.conftest import API


def test_the_figures_are_those_counted_by_hand(project, send, moderator, member):
    held = [send(f"h{number}", f"バカ {number}") for number in range(5)]
    for number in range(11):
        send(number, f"投稿 {number}")
    change_filter(project, sample_percent=100)
    checks = [send(f"c{number}", f"確認 {number}") for number in range(4)]
    for receipt, action in zip(held, ["restore", "delete", "delete", "delete"], strict=False):
        moderator.rule(receipt, action)
    moderator.rule(checks[0], "delete")
    moderator.rule(checks[1], "delete", label="harmless")
    moderator.rule(checks[2], "restore")
    for minutes, receipt in zip([1, 2, 4, 9], held, strict=False):
        ruled = F("created") + timedelta(minutes=minutes)
        Submission.objects.filter(id=receipt["submission"]).update(ruled=ruled)
    researcher = member(Role.RESEARCHER)
    found = researcher.get(API + "filter/monitor/?days=1").json()
    total = found["total"]
    assert (total["posts"], total["held_share"], total["median_wait"]) == (20, 0.25, 180)
    assert list(total["overturned"].values()) == pytest.approx(
        [0.25, *proportion_confint(1, 4, method="wilson")]
    )
    # One check in three found abuse, among 15 allowed posts. The deleted spam is no miss.
    assert (total["checked"], total["found"], total["estimated_misses"]) == (3, 1, 5)
    assert found["waiting"] == {"held": 1, "watched": 0, "sampled": 1}
    assert len(found["periods"]) == 24 and sum(period["posts"] for period in found["periods"]) == 20
    assert "25.0%" in researcher.get("/p/forum/filter/monitor/").text
    missed = researcher.get("/p/forum/filter/webhook/?only=missed").text
    assert ">c0<" in missed and ">c1<" not in missed


def test_a_check_counts_for_as_many_posts_as_it_was_drawn_from(project, send, moderator):
    change_filter(project, sample_percent=100)
    moderator.rule(send("a", "一"), "delete")
    moderator.rule(send("b", "二"), "restore")
    Submission.objects.filter(ruling="restore").update(chance=0.25)
    assert monitor(project).total.missed.value == pytest.approx(1 / 5)


def test_drift_compares_a_run_with_its_own_first_posts(project):
    for back, run, counts in [(2, 1, [9000, 1000]), (1, 1, [5000, 5000]), (0, 2, [1000, 9000])]:
        for band, posts in enumerate(counts):
            hour = hour_of(timezone.now() - timedelta(days=back))
            project.traffic.create(hour=hour, run=run, band=band, posts=posts, held=0, watched=0, risk=0)
    # 0.4 ln(9/5) + 0.4 ln 5
    assert [period.drift for period in monitor(project, 3).periods] == pytest.approx([0, 0.879, 0], abs=0.002)


def test_an_empty_monitor_says_what_to_do_and_authors_have_none(member):
    researcher = member(Role.RESEARCHER)
    assert "No post has been submitted yet" in researcher.get("/p/forum/filter/monitor/").text
    assert researcher.get(API + "filter/monitor/?days=0").status_code == 400
    create_project("authors", "attribution", researcher.user)
    for page in ("monitor", "webhook"):
        assert researcher.get(f"/p/authors/filter/{page}/").status_code == 422
