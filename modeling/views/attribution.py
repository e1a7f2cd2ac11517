"""Who wrote it? The candidate authors of a pasted text."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.messages import Refusal
from annotation.wording import say
from modeling.attribution import limits
from modeling.attribution.projects import access_attribution
from modeling.attribution.showing import shown
from modeling.runs.activation import active_run


@require_http_methods(["GET", "HEAD", "POST"])
def who_wrote(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_attribution(request.user, slug)
    # A form sends each line break as two characters, and the writer counts one.
    text = request.POST.get("text", "").replace("\r\n", "\n")
    context: dict[str, Any] = {"project": project, "run": active_run(project), "text": text, "limits": limits}
    if request.method == "POST":
        from modeling.attribution.scoring import scorer

        try:
            ranking = scorer(project).rank(text)
        except Refusal as refusal:
            context["problem"] = say(refusal.message)
        else:
            context |= {"ranking": ranking, "candidates": [shown(each, text) for each in ranking.candidates]}
    status = 422 if "problem" in context else 200
    return render(request, "modeling/attribution/who_wrote.html", context, status=status)


urlpatterns = [path("p/<str:slug>/who-wrote/", who_wrote, name="who-wrote")]
