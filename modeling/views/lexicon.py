from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from annotation.access import access_project
from annotation.forms import posted, refusals_on
from annotation.models import Project, Role
from annotation.views.exporting import download
from annotation.wording import say
from modeling.sarcasm import lexicons
from modeling.text.lexicon_files import MAX_CHARACTERS, NAMES, Entry

ENTRIES_A_PAGE = 25
BAD_LINES_SHOWN = 200
POLARITIES = [(-1, gettext_lazy("Negative")), (1, gettext_lazy("Positive")), (0, gettext_lazy("Neutral"))]


class EntryForm(forms.Form):
    expression = forms.CharField(label=gettext_lazy("Expression"), max_length=MAX_CHARACTERS)
    polarity = forms.TypedChoiceField(label=gettext_lazy("Polarity"), choices=POLARITIES, coerce=int)
    note = forms.CharField(label=gettext_lazy("Note"), max_length=MAX_CHARACTERS, required=False)


class UploadForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("Lexicon file"))


def lexicon(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = EntryForm(posted(request))
    if form.is_valid():
        expression = form.cleaned_data["expression"]
        with refusals_on(form):
            if "remove" in request.POST:
                lexicons.remove_entry(project, expression)
                messages.success(request, _("Removed “%(expression)s”.") % {"expression": expression})
            else:
                lexicons.set_entry(project, **form.cleaned_data)
                messages.success(request, _("Saved “%(expression)s”.") % {"expression": expression})
            return redirect(f"{reverse('lexicon', args=[slug])}?{request.GET.urlencode()}".rstrip("?"))
    return _page(request, project, 422 if form.errors else 200, form=form)


@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = UploadForm(request.POST, request.FILES)
    if form.is_valid():
        with refusals_on(form):
            count, bad = lexicons.upload(project, form.cleaned_data["file"])
            if count:
                messages.success(request, _("Entries read: %(count)s.") % {"count": f"{count:,}"})
            if not bad:
                return redirect("lexicon", slug)
            lines = [(row.line, say(row.cause), row.excerpt) for row in bad[:BAD_LINES_SHOWN]]
            return _page(request, project, 200 if count else 422, bad_lines=lines, bad_count=len(bad))
    return _page(request, project, 422, upload_form=form)


@require_POST
def starter(request: HttpRequest, slug: str) -> HttpResponse:
    lexicons.use_starter(access_project(request.user, slug, Role.RESEARCHER), "use" in request.POST)
    return redirect("lexicon", slug)


@require_GET
def export(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    return download(lexicons.export(project, _asked_for(request, project)))


def _asked_for(request: HttpRequest, project: Project) -> list[Entry]:
    q, polarity, source = (request.GET.get(name, "") for name in ("q", "polarity", "source"))
    return lexicons.search(project, q[:MAX_CHARACTERS], polarity, source)


def _page(request: HttpRequest, project: Project, status: int, **given: Any) -> HttpResponse:
    context = {
        "project": project,
        "form": EntryForm(),
        "upload_form": UploadForm(),
        "page": Paginator(_asked_for(request, project), ENTRIES_A_PAGE).get_page(request.GET.get("page")),
        "polarities": [(sign, NAMES[sign], name) for sign, name in POLARITIES],
        "uses_starter": lexicons.uses_starter(project),
    }
    return render(request, "modeling/lexicon.html", context | given, status=status)


urlpatterns = [
    path("p/<str:slug>/settings/lexicon/", lexicon, name="lexicon"),
    path("p/<str:slug>/settings/lexicon/upload/", upload, name="upload-lexicon"),
    path("p/<str:slug>/settings/lexicon/starter/", starter, name="starter-lexicon"),
    path("p/<str:slug>/settings/lexicon/export/", export, name="export-lexicon"),
]
