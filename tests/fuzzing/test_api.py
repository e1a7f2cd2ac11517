"""Schemathesis on the API's own schema. Its fullest accepted request then gets odd values, field by field."""

from functools import cache
from itertools import cycle
from random import Random

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import CHECKS, load_all_checks

from annotation.models import Item, User
from annotation.people.tokens import create_token
from tests.fuzzing.conftest import EFFORT, ODD_TEXTS, undone

pytestmark = pytest.mark.django_db
SCHEMA = SchemaGenerator().get_schema(public=True)
# Setting a webhook names a host to call. tests/modeling/moderation/test_webhook.py tries its addresses.
CALLS = [
    f"{method.upper()} {path}"
    for path, methods in SCHEMA["paths"].items()
    for method in methods
    if not (method == "put" and path.endswith("/webhook/"))
]
ODD = [*ODD_TEXTS, -1, 2**31, 2**63, -(10**30), 10**400, 1e308, 0.5, None, True, [], {}, [[]], [None]]
ODD += ["\ud83d", ["\ud83d"], {"\ud83d": "\0"}, {"\0": "\ud83d"}]
JSON = "application/json"
PARTS = {"path": "path_parameters", "query": "query", "body": "body"}
CONFORMANCE = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)
# The sort of project in which a call does more than refuse, by a word of its address.
SORTS = {
    "who-wrote": "attribution",
    **dict.fromkeys(("same-author", "scan", "cases", "pairs"), "author-pair"),
    **dict.fromkeys(("cut", "patterns", "pattern-hits", "lexicon"), "sarcasm-slander"),
}


@pytest.fixture(scope="module")
def api(installation):
    load_all_checks()
    schema = schemathesis.openapi.from_dict(SCHEMA)
    schema.app = get_wsgi_application()
    schema.config.generation.update(with_security_parameters=False)
    # As Django's own test client does, or the first request would end the transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schema, create_token(installation.client.user, "tests")
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@cache
def real_values(project):
    def ids(rows):
        return list(rows.order_by("id").values_list("id", flat=True)[:12])

    items, keys = ids(Item.objects.of(project)), [label.key for label in project.labels.all()]
    return {
        **dict.fromkeys(("item_id", "item", "id", "items", "holding", "passed"), items),
        **dict.fromkeys(("label", "truth", "predicted", "held", "labels"), keys),
        **dict.fromkeys(("label_id", "merge_into"), ids(project.labels)),
        **dict.fromkeys(("number", "run"), (1, project.runs.count())),
        **dict.fromkeys(("text", "texts", "references", "words"), ("あの店の店員は馬鹿だよね。" * 6,)),
        **dict.fromkeys(("method", "methods"), ("naive-bayes", "auto")),
        "annotator_id": ids(project.annotators),
        "job_id": ids(project.jobs),
        "membership_id": ids(project.memberships),
        "submission_id": ids(project.submissions),
        "token_id": ids(project.scoring_tokens),
        "user_id": ids(User.objects),
        "name": ["report.html", "roc.svg", "predictions.csv", "attribution-member"],
        "thresholds": ["0.3,0.7", dict.fromkeys(keys[:2], 0.5)],
        "kind": ["f", "other"],
        "form": ["立派"],
        "target": [1],
        **dict.fromkeys(("count", "at"), (2,)),
        "share": [0.5],
        "post": ["1"],
        "author": ["user1"],
    }


def realistic(value, name, real, random):
    if real.get(name) and not isinstance(value, list) and random.random() < 0.9:
        return random.choice(real[name])
    if isinstance(value, dict):
        return {key: realistic(each, key, real, random) for key, each in value.items()}
    return [realistic(each, name, real, random) for each in value] if isinstance(value, list) else value


def places(value, schema):
    """The path to each field that the schema names, as far as `value` goes, and one step further."""
    if "$ref" in schema:
        schema = SCHEMA["components"]["schemas"][schema["$ref"].split("/")[-1]]
    for each in schema.get("oneOf", []) + schema.get("allOf", []):
        yield from places(value, each)
    if isinstance(value, list) and value:
        inside = {0: (value[0], schema.get("items", {}))}
    elif isinstance(value, dict):
        named = schema.get("properties") or {key: {} for key in list(value)[:1]}
        inside = {name: (value.get(name), each) for name, each in named.items()}
    else:
        return
    for key, inner in inside.items():
        yield from ((key, *rest) for rest in [(), *places(*inner)])


def put(value, place, odd):
    if not place:
        return odd
    value = value.copy()
    value[place[0]] = put(value[place[0]] if place[1:] else None, place[1:], odd)
    return value


@pytest.mark.parametrize("call", CALLS)
def test_whatever_is_sent_the_answer_is_in_the_schema(installation, api, call):
    (schema, token), (method, path) = api, call.split()
    operation, random, answered = schema[path][method], Random(call), []
    task = next((SORTS[word] for word in path.split("/") if word in SORTS), None)
    projects = cycle(project for project in installation.projects if task in (None, project.task))

    def send(case):
        with undone():
            response = case.call(headers={"Authorization": f"Bearer {token}"})
        case.validate_response(response, checks=CHECKS.get_by_names(CONFORMANCE))
        return response.status_code

    cases = operation.as_strategy()
    if operation.body or operation.query:
        cases |= operation.as_strategy(schemathesis.GenerationMode.NEGATIVE)

    @settings(max_examples=8 * EFFORT, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases)
    def draw(drawn):
        project = next(projects)
        real = real_values(project) | {"slug": [project.slug]}
        parts = {name: realistic(getattr(drawn, name), "", real, random) for name in PARTS.values()}
        status = send(operation.Case(**parts, media_type=drawn.media_type))
        if drawn.media_type in (None, JSON):
            answered.append((status < 300, status == 422, min(len(str(parts)), 999), parts))

    draw()
    best = max(answered, key=lambda each: each[:3], default=[{}])[-1]
    described = SCHEMA["paths"][path][method.lower()]
    body = described.get("requestBody", {}).get("content", {}).get(JSON)
    fields = [(PARTS[each["in"]], each["name"]) for each in described.get("parameters", [])]
    fields += [("body", *place) for place in places(best.get("body"), body["schema"])] if body else []
    for part, *place in fields if best else []:
        odds = ODD if part == "body" else ODD_TEXTS[1:]
        for odd in random.sample(odds, min(2 * EFFORT**2, len(odds))):
            send(operation.Case(**put(best, [part, *place], odd), media_type=JSON if body else None))
