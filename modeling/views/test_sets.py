"""The settings page that locks and unlocks a test set."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from annotation.access import access_project, signed_in
from annotation.locked_rows import current_lock
from annotation.messages import Refusal
from annotation.models import Role
from annotation.wording import say
from modeling.locking import test_sets
from modeling.locking.test_sets import PERCENT
from modeling.methods.method import SEED
from modeling.runs.activation import active_run

COUNTED_AT_ONCE = 100_000


@require_http_methods(["GET", "HEAD", "POST"])
def settings_page(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    asked = request.POST if request.method == "POST" else request.GET
    percent, seed = (asked.get(each.name, each.default) for each in (PERCENT, SEED))
    lock, tally, problem = current_lock(project), None, ""
    later = project.item_count > COUNTED_AT_ONCE and "HX-Request" not in request.headers
    try:
        if request.method == "POST":
            test_sets.lock_test_set(project, percent, seed, signed_in(request.user))
            messages.success(request, _("The test set is locked."))
            return redirect("test-set", slug)
        if not later:
            tally = test_sets.held_by(lock) if lock else test_sets.preview(project, percent, seed)
    except Refusal as refusal:
        problem = say(refusal.message)
    earlier, active = test_sets.runs_that_saw(project, lock), active_run(project)
    context = {
        "project": project,
        "lock": lock,
        "tally": tally,
        "later": later,
        "problem": problem,
        "fields": {"percent": (PERCENT, percent), "seed": (SEED, seed)},
        "earlier": earlier.count(),
        "active_saw": lock and active and active.locked_set_id != lock.id and active,
        "record": test_sets.lock_record(project),
    }
    return render(request, "modeling/test_set.html", context, status=422 if problem and asked else 200)


@require_POST
def unlock(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    test_sets.unlock_test_set(project, signed_in(request.user))
    messages.success(request, _("The test set is unlocked. The next run may learn from it."))
    return redirect("test-set", slug)


urlpatterns = [
    path("p/<str:slug>/settings/test-set/", settings_page, name="test-set"),
    path("p/<str:slug>/settings/test-set/unlock/", unlock, name="unlock-test-set"),
]
