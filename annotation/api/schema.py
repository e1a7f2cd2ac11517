from typing import Any

from drf_spectacular.openapi import AutoSchema

WRONG_FIELDS = {
    "description": "A field is missing or of the wrong type. The body names it.",
    "content": {"application/json": {"schema": {"type": "object"}}},
}
REFUSED = {
    "description": "401: no valid token. 403: your role is too low. 404: no such thing. 413: too large. "
    "422: understood but refused. 429: over a scoring token's limit.",
    "content": {
        "application/json": {
            "schema": {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
        }
    },
}


class Schema(AutoSchema):
    """Adds the errors that any call can answer with."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"] |= {"400": WRONG_FIELDS, "4XX": REFUSED}
        return operation
