"""Upload, preview and correct, then watch the job. Until it is queued, an order is a draft in the session."""

import secrets
from dataclasses import replace
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.files.base import ContentFile
from django.db.models import Func, OuterRef, Subquery, Value
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from annotation.access import access_project, signed_in
from annotation.formats import limits
from annotation.formats.cells import as_cell
from annotation.formats.encoding import ENCODINGS
from annotation.formats.reading import EXTENSIONS, FORMATS
from annotation.formats.table import Options, excerpt
from annotation.importing import Order, Summary, corrections, preview, queue_import, uploads
from annotation.importing.planning import FilePreview
from annotation.importing.removal import loss_of
from annotation.importing.removal_job import latest_removal, start_removal
from annotation.importing.uploads import draft_key
from annotation.messages import Refusal
from annotation.models import Post, Project, Role
from annotation.pairs import pool
from annotation.wording import say

ROLE_NAMES = {
    "text": pgettext_lazy("column", "Text"),
    "label": pgettext_lazy("column", "Label"),
    "id": pgettext_lazy("column", "Post ID"),
    "thread": pgettext_lazy("column", "Thread"),
    "title": pgettext_lazy("column", "Thread title"),
    "number": pgettext_lazy("column", "Post number"),
    "author": pgettext_lazy("column", "Author"),
    "time": pgettext_lazy("column", "Time"),
    "annotator": pgettext_lazy("column", "Annotator"),
    "split": pgettext_lazy("column", "Train or test"),
    "skipped": pgettext_lazy("column", "Skipped"),
    "flagged": pgettext_lazy("column", "Flagged"),
    "note": pgettext_lazy("column", "Annotator's note"),
}
SENTENCE_ROLE_NAMES = {
    "kind": pgettext_lazy("column", "Kind of sarcasm"),
    "start": pgettext_lazy("column", "Sentence start"),
    "end": pgettext_lazy("column", "Sentence end"),
    "post": pgettext_lazy("column", "Whole post"),
}
PAIR_ROLE_NAMES = {
    "references": gettext_lazy("Reference posts"),
    "answer": gettext_lazy("Known answer"),
    "reference_author": gettext_lazy("Author of the references"),
}
FURTHER_ROLE_NAMES = {"sentence": SENTENCE_ROLE_NAMES, "pair": PAIR_ROLE_NAMES}
FORMAT_NAMES = {**FORMATS, "text": gettext_lazy("Text, one post a line")}
OPEN_FILES = 3


class CorrectionForm(forms.Form):
    """Each control of the preview sends its own change."""

    change = forms.ChoiceField(
        choices=[
            (name, name) for name in ("reading", "role", "remove", "label", "keep_both", "replace_labels")
        ]
    )
    file = forms.IntegerField(required=False, min_value=0)
    column = forms.IntegerField(required=False, min_value=0)
    name = forms.CharField(required=False)
    value = forms.CharField(required=False)
    format = forms.CharField(required=False)
    encoding = forms.CharField(required=False)
    sheet = forms.CharField(required=False, strip=False)
    header = forms.NullBooleanField()

    def applied_to(self, project: Project, order: Order) -> Order:
        given = self.cleaned_data
        at = given["file"] or 0
        match given["change"]:
            case "reading":
                options = Options(given["format"], given["encoding"], given["sheet"], given["header"])
                return corrections.with_options(order, at, options)
            case "role":
                return corrections.with_role(project, order, at, given["column"] or 0, given["value"])
            case "remove":
                return corrections.without_file(order, at)
            case "label":
                return corrections.with_label(order, given["name"], given["value"])
            case "keep_both":
                return replace(order, keep_both=bool(given["value"]))
        return replace(order, replace_labels=bool(given["value"]))


@require_http_methods(["GET", "POST"])
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    problem = ""
    if request.method == "POST":
        contents: list[Any] = request.FILES.getlist("files")
        if (pasted := request.POST.get("text", "")).strip():
            # Browsers send every line break as CRLF. The mark spares the reader a guess at the encoding.
            contents.append(ContentFile(pasted.replace("\r\n", "\n").encode("utf-8-sig"), "pasted.txt"))
        try:
            draft = secrets.token_hex(8)
            request.session[draft_key(project, draft)] = Order(uploads.keep(contents)).to_json()
            return redirect("import-preview", slug, draft)
        except Refusal as refusal:
            problem = say(refusal.message)
    # A count of its own for each file takes a quarter of the time of a join.
    size = Post.objects.filter(source=OuterRef("id")).values(count=Func(Value(1), function="COUNT"))
    context = {
        "project": project,
        "problem": problem,
        "can_draw": _can_draw(project),
        "jobs": project.jobs.filter(kind="import").order_by("-id")[:10],
        "sources": project.sources.filter(finished=True).annotate(size=Subquery(size)).order_by("-id"),
        "accept": ",".join(filter(None, EXTENSIONS)),
        "megabytes": limits.FILE_BYTES // limits.MEGABYTE,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "annotation/import.html", context, status=422 if problem else 200)


@require_http_methods(["GET", "POST"])
def show_preview(request: HttpRequest, slug: str, draft: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if draft_key(project, draft) not in request.session:
        return _start_again(request, slug)
    order, touched = Order.from_json(request.session[draft_key(project, draft)]), None
    if request.method == "POST":
        form = CorrectionForm(request.POST)
        if not form.is_valid() or (form.cleaned_data["file"] or 0) >= len(order.files):
            return HttpResponseBadRequest()
        order, touched = form.applied_to(project, order), form.cleaned_data["file"]
        if not order.files:
            del request.session[draft_key(project, draft)]
            return HttpResponseClientRedirect(reverse("import", args=[slug]))
    found = preview(project, order)
    request.session[draft_key(project, draft)] = order.to_json()
    rows = found.summary.unknown_labels | found.summary.placeholders
    unfolded = range(len(order.files)) if len(order.files) <= OPEN_FILES else [touched]
    context = {
        "project": project,
        "draft": draft,
        "order": order,
        "ready": found.ready,
        "summary": found.summary,
        "files": [_card(file, at in unfolded) for at, file in enumerate(found.files)],
        "strange_labels": [
            (name, rows.get(name), order.label_map.get(name, ""))
            for name in sorted({*rows, *order.label_map})
        ],
        "labels": project.labels.active(),
        "roles": ROLE_NAMES | FURTHER_ROLE_NAMES.get(project.item_kind, {}),
        "formats": FORMAT_NAMES,
        "encodings": ENCODINGS,
    }
    return render(request, "annotation/import_preview.html", context)


@require_POST
def start(request: HttpRequest, slug: str, draft: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if not (stored := request.session.pop(draft_key(project, draft), None)):
        return _start_again(request, slug)
    job = queue_import(project, Order.from_json(stored), signed_in(request.user))
    return redirect("import-result", slug, job.id)


@require_GET
def result(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    job = get_object_or_404(project.jobs, kind="import", id=job_id)
    # The import may have ended between the two queries.
    project.refresh_from_db()
    summary = Summary.from_json(job.result) if job.result else None
    unknown = list(summary.unknown_labels.items()) if summary else []
    context = {
        "project": project,
        "job": job,
        "summary": summary,
        "unknown_labels": unknown,
        "can_draw": _can_draw(project),
    }
    return render(request, "annotation/import_result.html", context)


@require_http_methods(["GET", "POST"])
def remove(request: HttpRequest, slug: str, source_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if "HX-Request" in request.headers:
        # Its job has ended.
        name, ids = ("import-remove", [source_id]) if project.sources.filter(id=source_id) else ("import", [])
        return HttpResponseClientRedirect(reverse(name, args=[slug, *ids]))
    source = get_object_or_404(project.sources, id=source_id, finished=True)
    problem = ""
    if request.method == "POST":
        try:
            if job := start_removal(source, signed_in(request.user)):
                return render(
                    request,
                    "annotation/import_remove.html",
                    {"project": project, "source": source, "job": job},
                )
            messages.success(request, _("The posts of “%(file)s” were removed.") % {"file": source.name})
            return redirect("import", slug)
        except Refusal as refusal:
            problem = say(refusal.message)
    job = latest_removal(source)
    loss = None if job and job.unfinished else loss_of(source)
    context = {"project": project, "source": source, "loss": loss, "problem": problem, "job": job}
    return render(request, "annotation/import_remove.html", context, status=422 if problem else 200)


def _can_draw(project: Project) -> bool:
    return project.item_kind == "pair" and pool(project).exists()


def _start_again(request: HttpRequest, slug: str) -> HttpResponse:
    messages.info(request, _("That preview is closed: its import has started, or it was abandoned."))
    address = reverse("import", args=[slug])
    return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)


def _card(found: FilePreview, unfolded: bool) -> dict[str, Any]:
    columns = found.layout.columns if found.layout else []
    role_of = found.layout.role_of if found.layout else {}
    return {
        **vars(found),
        "format": (found.layout or found.file.options).format,
        "encoding": (found.layout or found.file.options).encoding,
        "open": unfolded or bool(found.problem),
        "columns": [(name, role_of.get(name, "")) for name in columns],
        "rows": [
            [(excerpt(as_cell(row.cells.get(name))), role_of.get(name, "")) for name in columns]
            for row in found.sample
        ],
    }


urlpatterns = [
    path("p/<str:slug>/import/", upload, name="import"),
    path("p/<str:slug>/import/preview/<slug:draft>/", show_preview, name="import-preview"),
    path("p/<str:slug>/import/preview/<slug:draft>/start/", start, name="import-start"),
    path("p/<str:slug>/import/<int:job_id>/", result, name="import-result"),
    path("p/<str:slug>/import/files/<int:source_id>/remove/", remove, name="import-remove"),
]
