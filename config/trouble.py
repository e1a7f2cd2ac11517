"""What the server answers while its disk is full or its database is away.

These are Django's last handlers and not a middleware, because reading and saving the session fail too.
"""

import sys

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.log import log_response
from django.views import defaults

from annotation.outages import DISK_FULL, RETRY_SECONDS, UNREACHABLE, Outage, disk_is_full, outage_behind
from annotation.sweep import worker_alive
from annotation.wording import say

API_PATHS = ("/api/", "/v1")


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        worker, outage = worker_alive(), DISK_FULL if disk_is_full() else None
    except Error as error:
        worker, outage = False, outage_behind(error) or UNREACHABLE
    if outage:
        return JsonResponse(
            {"status": outage.key, "detail": say(outage.message), "worker": worker}, status=503
        )
    return JsonResponse({"status": "ok", "worker": worker})


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outage_behind(sys.exception()):
        return unavailable(request, outage)
    return defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that cannot be saved for one that was deleted."""
    if outage := outage_behind(exception):
        return unavailable(request, outage)
    return defaults.bad_request(request, exception)


def unavailable(request: HttpRequest, outage: Outage) -> HttpResponse:
    problem = say(outage.message)
    response: HttpResponse
    if "HX-Request" in request.headers:
        response = HttpResponse(
            problem, "text/plain; charset=utf-8", 503, headers={"Miwake-Outage": outage.key}
        )
    elif request.path.startswith(API_PATHS) and "text/html" not in request.headers.get("Accept", ""):
        response = JsonResponse({"detail": problem}, status=503)
    else:
        # The user and their messages are in the database.
        response = render(request, "503.html", {"problem": problem, "user": None, "messages": ()}, status=503)
    response["Retry-After"] = RETRY_SECONDS
    # One line, in place of a traceback for each request.
    log_response("%s (%s)", str(outage.message), outage.key, response=response, request=request)
    return response
