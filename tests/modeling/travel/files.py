"""Model files made without a project, and ways to alter them."""

import io
import json
from zipfile import ZIP_STORED, ZipFile

from modeling.methods.registry import find_method
from modeling.methods.storage import dump_model
from modeling.text.analysis import Text
from tests.modeling.corpus import posts


def fitted(name, kind="post", **parameters):
    rows = posts()
    model = find_method(name, kind).build(parameters)
    return model.fit([Text(text) for text, _ in rows], [label for _, label in rows])


def members_of(model, name, kind="post"):
    """By name. The card is written out here, so that a change of the format fails a test."""
    with ZipFile(io.BytesIO(dump_model(model))) as file:
        members = {member: file.read(member) for member in file.namelist()}
    card = {
        "format": "miwake-model",
        "version": 1,
        "task": "harmful",
        "item_kind": kind,
        "method": name,
        "parameters": {},
        "labels": [
            {"key": key, "name_ja": key, "name_en": key, "harmful": key in ("harmful", "sarcasm"),
             "threshold": 0.5, "answers": [key]}
            for key in model.classes_.tolist()
        ],
        "figures": None,
        "versions": {"numpy": "1.0"},
        "project": "far away",
        "run": 7,
        "trained": "2026-01-31",
    }  # fmt: skip
    return members | {"card.json": json.dumps(card).encode()}


def altered(members, name, change):
    """`change` alters the member's JSON in place."""
    content = json.loads(members[name])
    change(content)
    return members | {name: json.dumps(content).encode()}


def save(path, members, compression=ZIP_STORED):
    with ZipFile(path, "w", compression) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path
