"""Perspective's `POST /v1alpha1/comments:analyze`, and its discovery document."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_GET
from rest_framework.request import Request
from rest_framework.response import Response

from modeling.serving import discovery
from modeling.serving.api import ScoringTokenAuthentication
from modeling.serving.comments import Analysis, attribute_scores, read_request
from modeling.serving.drop_in import DropInView, Invalid
from modeling.serving.filters import Filter
from modeling.serving.screening import refuse_for, scoring_filter, screen_with

# By the API's own status: Google's status and its name.
STATUSES = {
    405: (405, "UNIMPLEMENTED"),
    422: (400, "FAILED_PRECONDITION"),
    429: (429, "RESOURCE_EXHAUSTED"),
    500: (500, "INTERNAL"),
}
ERROR = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
BAD_KEY = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}


class KeyAuthentication(ScoringTokenAuthentication):
    def secret(self, request: Request) -> str:
        key = request.query_params.get("key") or request.META.get("HTTP_X_GOOG_API_KEY")
        return key or super().secret(request)


class AnalyzeView(DropInView):
    authentication_classes = [KeyAuthentication]

    def post(self, request: Request) -> Response:
        asked, current = read_request(request.data), scoring_filter(self.own_project)
        supported = _supported(asked, current)
        (found,) = screen_with(current, [asked.post])
        scores = {
            name: attribute_scores(asked, found, current.categories[name], asked.thresholds[name])
            for name in supported
        }
        body = {
            "attributeScores": {name: own for name, own in scores.items() if own},
            "languages": asked.languages,
        }
        return self.answer(body | ({"clientToken": asked.client_token} if asked.client_token else {}), found)

    def error(self, status: int, message: str, code: str) -> tuple[int, dict[str, Any]]:
        details: list[dict[str, str]] = []
        if status == 401 and KeyAuthentication().secret(self.request):
            status, name, details = 400, "INVALID_ARGUMENT", [BAD_KEY]
            message = "API key not valid. Please pass a scoring token that has not been revoked."
        elif status == 401:
            status, name = 403, "PERMISSION_DENIED"
        elif status in STATUSES:
            status, name = STATUSES[status]
        else:
            status, name = 400, "INVALID_ARGUMENT"
            details = [{"@type": ERROR, "errorType": code if code.isupper() else "INVALID_REQUEST"}]
        return status, {"code": status, "message": message, "status": name, "details": details}


def _supported(asked: Analysis, current: Filter) -> list[str]:
    """Refuses an attribute that nothing was trained on, unless the caller would rather go without it."""
    known = [name for name in current.categories if name.isupper()]
    supported = [name for name in asked.thresholds if name in known and asked.in_japanese]
    if not known:
        refuse_for(current.obstacle)
    for name in () if asked.drop_unsupported else asked.thresholds:
        if name not in known:
            raise Invalid(
                f"Unknown requested attribute: {name[:100]}. Available: {', '.join(known) or 'none'}."
            )
        if name not in supported:
            raise Invalid(
                f"Attribute {name} does not support request languages: {', '.join(asked.languages)[:100]}",
                "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            )
    return supported


@login_not_required
@require_GET
def discovery_document(request: HttpRequest) -> JsonResponse:
    return JsonResponse(discovery.document(request.build_absolute_uri("/")))


urlpatterns = [path("$discovery/rest", discovery_document, name="perspective-discovery")]
