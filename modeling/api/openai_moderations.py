"""OpenAI's `POST /v1/moderations`."""

import secrets
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from modeling.serving.api import mended
from modeling.serving.categories import OPENAI
from modeling.serving.drop_in import DropInView, Invalid, decider_name
from modeling.serving.filters import Filter
from modeling.serving.scoring_limits import require_scorable
from modeling.serving.screening import Screening, checked, deciding_filter, screen_with

# By the API's own status: OpenAI's status, type and code.
ERRORS = {
    401: (401, "invalid_request_error", "invalid_api_key"),
    422: (400, "invalid_request_error", None),
    429: (429, "rate_limit_error", "rate_limit_exceeded"),
    500: (500, "server_error", None),
}


class ModerationsView(DropInView):
    def post(self, request: Request) -> Response:
        """`model` is ignored: the token's project decides."""
        posts = checked([mended(text) for text in _texts(request.data)])
        self.count(len(posts))
        current = deciding_filter(self.own_project)
        found = screen_with(current, posts)
        results = [_result(current, each) for each in found]
        body = {"id": f"modr-{secrets.token_hex(16)}", "model": decider_name(found[0]), "results": results}
        return self.answer(body, found[0])

    def error(self, status: int, message: str, code: str) -> tuple[int, dict[str, Any]]:
        status, kind, name = ERRORS.get(status, (status, "invalid_request_error", None))
        return status, {
            "message": message,
            "type": kind,
            "param": code if code == "input" else None,
            "code": name,
        }


def _texts(body: Any) -> list[str]:
    match body:
        case {"input": str(text)}:
            return [text]
        case {"input": list(given)} if given:
            require_scorable(len(given), 0)
            if all(isinstance(each, str) for each in given):
                return given
            # The parts of one message, which get one result.
            return ["\n".join(map(_part, given))]
    raise Invalid("'input' must be a string, or a non-empty array of strings or of text parts.", "input")


def _part(given: Any) -> str:
    match given:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "image_url"}:
            raise Invalid("This server scores text only, and cannot score images.", "input")
    raise Invalid("Each part of 'input' must be an object with the type 'text' and a 'text'.", "input")


def _result(current: Filter, found: Screening) -> dict[str, Any]:
    """The protocol needs every category. One that was not scored applies to no type of input."""
    flagged, known = found.action == "hold", current.categories
    held = current.held & {found.label, *(each.label for each in found.sentences)} if flagged else frozenset()
    return {
        "flagged": flagged,
        "categories": {name: name in known and bool(held & known[name]) for name in OPENAI},
        "category_scores": {name: found.share(known[name]) if name in known else 0.0 for name in OPENAI},
        "category_applied_input_types": {name: ["text"] if name in known else [] for name in OPENAI},
    }
