from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from annotation.access import access_project, signed_in
from annotation.deciding.rule_labels import rule_labelled
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Job, Label, Project, Role
from modeling import word_lists
from modeling.text.word_files import words_in_text

WORDS_SHOWN = 50
CONTEXT = 40


class WordsForm(forms.Form):
    words = forms.CharField(
        label=_("Words, one a line"), required=False, widget=forms.Textarea({"rows": 8, "lang": "ja"})
    )
    file = forms.FileField(
        label=_("Add the words of a file"), help_text=_("Text, CSV, Excel or JSON."), required=False
    )


def word_list(request: HttpRequest, slug: str, label_id: int | None = None) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    labels = word_lists.list_labels(project)
    if not labels:
        return redirect("labels", slug)
    if label_id is None:
        listed = [label for label in labels if word_lists.words_of(label)]
        unwanted = [label for label in labels if label.key not in ("none", "normal", "harmless")]
        return redirect("word-list", slug, (listed or unwanted or labels)[0].id)
    label = _label(project, label_id)
    words = word_lists.words_of(label)
    form = WordsForm(posted(request), request.FILES or None, initial={"words": "\n".join(words)})
    if form.is_valid():
        with refusals_on(form):
            added = word_lists.read_words(file) if (file := form.cleaned_data["file"]) else []
            word_lists.save_words(label, [*words_in_text(form.cleaned_data["words"]), *added])
            if file:
                messages.success(request, _("Words read from the file: %(count)s.") % {"count": len(added)})
            return redirect("word-list", slug, label.id)
    job = project.jobs.filter(kind=word_lists.KIND).order_by("id").last()
    return render_form(
        request,
        "modeling/word_list.html",
        form,
        project=project,
        labels=labels,
        label=label,
        has_words=bool(words),
        job=job if job and (job.unfinished or job.state == Job.State.FAILED) else None,
        labelled=rule_labelled(project).count(),
        queued=rule_labelled(project).filter(needed__gt=0).count(),
    )


@require_GET
def matches(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    found = word_lists.preview(project, _label(project, label_id))
    context = {
        "project": project,
        "preview": found,
        "words": sorted(found.by_word.items(), key=lambda pair: -pair[1].matched)[:WORDS_SHOWN],
        "examples": [
            (
                text[max(at.start - CONTEXT, 0) : at.start],
                text[at.start : at.end],
                text[at.end : at.end + CONTEXT],
            )
            for text, at in found.examples
        ],
    }
    return render(request, "modeling/word_list_matches.html", context)


@require_POST
def act(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    match request.POST.get("action"):
        case "apply":
            word_lists.queue_lists(project, signed_in(request.user))
        case "queue" | "remove" as action:
            word_lists.act_on_labels(project, action, signed_in(request.user))
    return redirect("word-list", slug, label_id)


def _label(project: Project, label_id: int) -> Label:
    if label := project.labels.active().filter(id=label_id).first():
        return label
    raise Http404


urlpatterns = [
    path("p/<str:slug>/settings/words/", word_list, name="word-lists"),
    path("p/<str:slug>/settings/words/<int:label_id>/", word_list, name="word-list"),
    path("p/<str:slug>/settings/words/<int:label_id>/matches/", matches, name="word-list-matches"),
    path("p/<str:slug>/settings/words/<int:label_id>/act/", act, name="rule-labels"),
]
