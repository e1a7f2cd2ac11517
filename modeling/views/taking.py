"""Taking a run away, and making it again."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation.access import access_project, signed_in
from annotation.models import Role
from annotation.views.exporting import download
from modeling.models import Run
from modeling.runs.results import classes_of
from modeling.taking import again, files
from modeling.taking.facts import lock_facts
from modeling.taking.markup import latex, markdown
from modeling.taking.tables import tables_of

SHOWN_REPEATS = 5


def _run(request: HttpRequest, slug: str, number: int) -> Run:
    return get_object_or_404(access_project(request.user, slug, Role.RESEARCHER).runs, number=number)


@require_safe
def take_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    run = _run(request, slug, number)
    tables, charts = tables_of(run), files.chart_names(run)
    repeats = [run] if run.original else []
    repeats += run.repeats.order_by("-number")[:SHOWN_REPEATS]
    context = {
        "project": run.project,
        "run": run,
        "markups": [("tables.md", "Markdown", markdown(tables)), ("tables.tex", "LaTeX", latex(tables))],
        "has_tables": bool(tables),
        "charts": [(name, files.TITLES[name]) for name in charts],
        "classes": classes_of(run),
        "chosen": files.chosen_class(run, request.GET.get("label", "")) if "roc.svg" in charts else None,
        "lock_facts": lock_facts(run),
        "changes": again.version_changes(run),
        "job": again.repeat_jobs(run).first(),
        "repeats": [(each, again.matched(each), again.verdict(each)) for each in repeats],
    }
    return render(request, "modeling/taking/take.html", context)


@require_safe
def take_file(request: HttpRequest, slug: str, number: int, name: str) -> StreamingHttpResponse:
    asked = {key: request.GET.get(key, "") for key in ("label", "language")}
    return download(files.run_file(_run(request, slug, number), name, **asked))


@require_POST
def run_again(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    again.queue_repeat(_run(request, slug, number), signed_in(request.user))
    return redirect("run-take", slug, number)


urlpatterns = [
    path("p/<str:slug>/runs/<int:number>/take/", take_page, name="run-take"),
    path("p/<str:slug>/runs/<int:number>/take/<str:name>", take_file, name="run-file"),
    path("p/<str:slug>/runs/<int:number>/again/", run_again, name="run-again"),
]
