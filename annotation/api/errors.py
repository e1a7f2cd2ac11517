from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.messages import Refusal
from annotation.outages import RETRY_SECONDS, outage_behind
from annotation.wording import say


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """A refusal answers 422 with its message as `detail`, and an outage 503."""
    if outage := outage_behind(error):
        headers = {"Retry-After": str(RETRY_SECONDS)}
        return Response({"detail": say(outage.message)}, status=503, headers=headers)
    if isinstance(error, Refusal):
        return Response({"detail": say(error.message)}, status=422)
    if isinstance(error, RecursionError):
        error = ParseError("The JSON is nested too deeply.")
    return exception_handler(error, context)
