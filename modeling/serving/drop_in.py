"""What the endpoints that speak other services' protocols share."""

from typing import Any

from rest_framework.exceptions import APIException
from rest_framework.response import Response

from annotation.models import Project
from modeling.serving.api import ScoringTokenAuthentication, TokenView
from modeling.serving.screening import Screening
from modeling.serving.tokens import Caller


class Invalid(APIException):
    """In English, as the protocols' own errors are. `code` is the protocol's name for it."""

    status_code = 400


class DropInView(TokenView):
    """It takes only a scoring token, since that is what names the project."""

    authentication_classes = [ScoringTokenAuthentication]
    schema = None

    @property
    def own_project(self) -> Project:
        assert isinstance(self.request.auth, Caller)
        return self.request.auth.project

    def answer(self, body: dict[str, Any], found: Screening) -> Response:
        """The protocols have no field for these."""
        headers = {"Miwake-Decider": decider_name(found), "Miwake-Measured": str(found.measured).lower()}
        return Response(body, headers=headers)

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        detail = response.data["detail"]
        response.status_code, error = self.error(
            response.status_code, str(detail), getattr(detail, "code", "")
        )
        response.data = {"error": error}
        return response

    def error(self, status: int, message: str, code: str) -> tuple[int, dict[str, Any]]:
        """One of the API's own errors, as the protocol would give it."""
        raise NotImplementedError


def decider_name(found: Screening) -> str:
    return "miwake-word-lists" if found.run is None else f"miwake-run-{found.run}"
