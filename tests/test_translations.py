"""Every sentence of the interface has one Japanese translation, and every translation is in use."""

import io
import re
from collections import defaultdict
from pathlib import Path

import pytest
from babel.messages import extract, pofile
from django.utils.translation import templatize

ROOT = Path(__file__).parents[1]
KEYWORDS = {
    **extract.DEFAULT_KEYWORDS,
    "gettext_lazy": None,
    "gettext_noop": None,
    "pgettext_lazy": ((1, "c"), 2),
    "Message": None,
    "Refusal": None,
}


@pytest.fixture(scope="module")
def used():
    found = {}
    sources = [
        path for package in ("config", "annotation", "modeling") for path in (ROOT / package).rglob("*.py")
    ]
    for path in [*sources, *(ROOT / "templates").rglob("*.html")]:
        code = path.read_text(encoding="utf-8")
        if path.suffix == ".html":
            calls = re.findall(
                r"\b(?:n?p?gettext|_)\((?:u?(?:'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"),? ?|count)+\)",
                templatize(code),
            )
            code = "\n".join(calls)
        for _, message, _, context in extract.extract("python", io.BytesIO(code.encode()), KEYWORDS):
            found[context, message if isinstance(message, str) else message[1]] = path.relative_to(ROOT)
    return found


@pytest.fixture(scope="module")
def translated():
    found = defaultdict(list)
    for path in (ROOT / "config/locale/ja").glob("*.po"):
        with path.open("rb") as source:
            for message in pofile.read_po(source, locale="ja"):
                english, japanese = message.id, message.string
                if message.pluralizable:
                    english, japanese = english[1], japanese[0]
                if english and japanese:
                    found[message.context, english].append((path.name, japanese))
    return found


def fail_on(lines):
    if lines:
        pytest.fail("\n".join(sorted(lines)), pytrace=False)


def test_every_sentence_is_translated(used, translated):
    assert len(used) > 100
    fail_on([f"{path}: {key[1]!r}" for key, path in used.items() if key not in translated])


def test_no_translation_is_left_over_or_doubled(used, translated):
    fail_on(
        [
            f"{entries}: {key[1]!r}"
            for key, entries in translated.items()
            if key not in used or len(entries) > 1
        ]
    )


def test_translations_ask_only_for_values_that_exist(translated):
    fields = re.compile(r"%\(\w+\)|\{\w+\}")
    fail_on(
        [
            f"{name}: {english!r}"
            for (_, english), entries in translated.items()
            for name, japanese in entries
            if not set(fields.findall(japanese)) <= set(fields.findall(english))
        ]
    )
