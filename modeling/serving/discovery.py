"""The document from which Google's client libraries build a client for the Perspective endpoint."""

from typing import Any

VERSION = "v1alpha1"
PATH = f"{VERSION}/comments:analyze"

_STRING, _BOOLEAN = {"type": "string"}, {"type": "boolean"}
_FLOAT, _INTEGER = {"type": "number", "format": "float"}, {"type": "integer", "format": "int32"}


def _ref(name: str) -> dict[str, Any]:
    return {"$ref": name}


def _list(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def _map(name: str) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": _ref(name)}


_SCHEMAS = {
    "AnalyzeCommentRequest": {
        "comment": _ref("TextEntry"),
        "context": _ref("Context"),
        "requestedAttributes": _map("AttributeParameters"),
        "languages": _list(_STRING),
        **dict.fromkeys(("spanAnnotations", "doNotStore", "dropUnsupportedAttributes"), _BOOLEAN),
        **dict.fromkeys(("clientToken", "sessionId", "communityId"), _STRING),
    },
    "TextEntry": {"text": _STRING, "type": _STRING},
    "Context": {
        "entries": _list(_ref("TextEntry")),
        "articleAndParentComment": _ref("ArticleAndParentComment"),
    },
    "ArticleAndParentComment": {"article": _ref("TextEntry"), "parentComment": _ref("TextEntry")},
    "AttributeParameters": {"scoreType": _STRING, "scoreThreshold": _FLOAT},
    "AnalyzeCommentResponse": {
        "attributeScores": _map("AttributeScores"),
        "languages": _list(_STRING),
        "clientToken": _STRING,
    },
    "AttributeScores": {"summaryScore": _ref("Score"), "spanScores": _list(_ref("SpanScore"))},
    "SpanScore": {"begin": _INTEGER, "end": _INTEGER, "score": _ref("Score")},
    "Score": {"value": _FLOAT, "type": _STRING},
}


def document(root: str) -> dict[str, Any]:
    analyze = {
        "id": "commentanalyzer.comments.analyze",
        "description": "Scores a comment with the filter of the project that the key belongs to.",
        "httpMethod": "POST",
        "path": PATH,
        "flatPath": PATH,
        "parameters": {},
        "parameterOrder": [],
        "request": _ref("AnalyzeCommentRequest"),
        "response": _ref("AnalyzeCommentResponse"),
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Miwake, for clients of the Perspective API",
        "protocol": "rest",
        "rootUrl": root,
        "baseUrl": root,
        "servicePath": "",
        "parameters": {name: {**_STRING, "location": "query"} for name in ("key", "alt", "quotaUser")},
        "resources": {"comments": {"methods": {"analyze": analyze}}},
        "schemas": {
            name: {"id": name, "type": "object", "properties": own} for name, own in _SCHEMAS.items()
        },
    }
