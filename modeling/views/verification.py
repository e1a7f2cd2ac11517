"""Asking whether one person wrote some texts, and scanning the accounts."""

import re
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from annotation.access import access_project, signed_in
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Job, Project, Role
from annotation.pairs import pool
from modeling.runs.activation import active_run
from modeling.verification.findings import with_posts
from modeling.verification.serving import SCAN, latest_scan, queue_scan

ACCOUNTS_A_PAGE = 20
SUGGESTED_AUTHORS = 1000
# No spellcheck, which may send a text elsewhere.
PASTED = {"rows": 9, "lang": "ja", "spellcheck": "false"}


class QuestionForm(forms.Form):
    references = forms.CharField(
        label=_("Reference texts"),
        help_text=_("Known to be by one person. Put a line of --- between texts."),
        required=False,
        widget=forms.Textarea(PASTED),
    )
    author = forms.CharField(
        label=_("Or an author of this project"), required=False, widget=forms.TextInput({"list": "authors"})
    )
    text = forms.CharField(label=_("Questioned text"), widget=forms.Textarea(PASTED))

    def question(self) -> tuple[str, list[str], str]:
        # A browser sends each line break as CRLF, which a model would take for a habit.
        text, references = (self.cleaned_data[name].replace("\r\n", "\n") for name in ("text", "references"))
        parts = [part.strip() for part in re.split(r"(?m)^---+$", references)]
        return text, [part for part in parts if part], self.cleaned_data["author"]


@require_http_methods(["GET", "POST"])
def same_author(request: HttpRequest, slug: str) -> HttpResponse:
    project = _pair_project(request, slug)
    form = QuestionForm(posted(request))
    authors = pool(project).values_list("author", flat=True)
    context: dict[str, Any] = {"project": project, "run": active_run(project)}
    if form.is_valid():
        from modeling.verification.judge import Judge
        from modeling.verification.marking import marked

        with refusals_on(form):
            judge = Judge.serving(project)
            case = judge.case(*form.question())
            answer = judge.answer(case)
            lengths = sum(len(text.original) for text in case.references), len(case.questioned.original)
            context |= {"answer": answer, "marked": marked(case, answer.evidence), "lengths": lengths}
    if not request.headers.get("HX-Request"):
        context["authors"] = authors.order_by("author").distinct()[:SUGGESTED_AUTHORS]
    return render_form(request, "modeling/pairs/same_author.html", form, **context)


@require_http_methods(["GET", "POST"])
def scan(request: HttpRequest, slug: str) -> HttpResponse:
    project = _pair_project(request, slug)
    if request.method == "POST":
        queue_scan(project, signed_in(request.user))
        return redirect("scan", slug)
    context: dict[str, Any] = {"project": project, "run": active_run(project), "job": latest_scan(project)}
    if done := latest_scan(project, finished=True):
        wanted = request.GET.get("author", "").casefold()
        ranked = [
            pair for pair in enumerate(done.result["accounts"], 1) if wanted in pair[1]["author"].casefold()
        ]
        page = Paginator(ranked, ACCOUNTS_A_PAGE).get_page(request.GET.get("page"))
        accounts = with_posts(project, [account for _, account in page])
        context |= {
            "done": done,
            "page": page,
            "accounts": zip([rank for rank, _ in page], accounts, strict=True),
        }
    return render(request, "modeling/pairs/scan.html", context)


@require_safe
def finding(request: HttpRequest, slug: str, job_id: int, account: int, rank: int) -> HttpResponse:
    project = _pair_project(request, slug)
    result = get_object_or_404(project.jobs, id=job_id, kind=SCAN, state=Job.State.DONE).result
    try:
        found = result["accounts"][account - 1]
        posts = found["least_alike"][rank - 1]["posts"]
    except IndexError:
        raise Http404 from None

    from modeling.verification.case_texts import read_case
    from modeling.verification.judge import Judge
    from modeling.verification.marking import marked

    run = get_object_or_404(project.runs, number=result["run"])
    case = read_case(project, [each for each in found["references"] if each != posts], posts)
    answer = Judge.of(run).answer(case)
    context = {"project": project, "run": run, "author": found["author"], "answer": answer}
    return render(
        request, "modeling/pairs/finding.html", {**context, "marked": marked(case, answer.evidence)}
    )


def _pair_project(request: HttpRequest, slug: str) -> Project:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if project.item_kind != "pair":
        raise Http404
    return project


urlpatterns = [
    path("p/<str:slug>/same-author/", same_author, name="same-author"),
    path("p/<str:slug>/scan/", scan, name="scan"),
    path("p/<str:slug>/scan/<int:job_id>/<int:account>/<int:rank>/", finding, name="scan-finding"),
]
