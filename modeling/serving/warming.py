"""Loads models before the requests that need them."""

import gc
import time
from contextlib import suppress

from django.db import close_old_connections

from annotation.messages import Refusal
from annotation.models import Project
from annotation.working import report
from modeling.models.filters import ScoringToken
from modeling.runs.loading import start_loading
from modeling.serving.filters import filter_of

SECONDS = 1


def keep_warm() -> None:
    """For a thread of the web server."""
    seen: set[str] = set()
    while True:
        try:
            close_old_connections()
            warm(seen)
        except Exception as error:
            report("Loading a model ahead of its use", error)
        time.sleep(SECONDS)


def warm(seen: set[str]) -> None:
    """In each project that has a token: the filter, and the newest run, which is the likeliest next one."""
    for project in Project.objects.filter(id__in=ScoringToken.objects.values("project")):
        # A request, or the Set-up page, will say what is wrong.
        with suppress(Refusal):
            filter_of(project)
            newest = project.runs.values_list("model_file", flat=True).first()
            if newest and newest not in seen:
                seen.add(newest)
                start_loading(newest).model.result()
                if len(seen) == 1:
                    # Otherwise each full collection pauses a request to scan the libraries that came with it.
                    gc.freeze()
