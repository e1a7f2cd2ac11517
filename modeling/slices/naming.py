"""A slice's name."""

from collections.abc import Mapping

from annotation.messages import Message
from annotation.sarcasm_kinds import KINDS
from modeling.slices.candidates import LONGEST_VALUE, Rule
from modeling.text.traits import NAMES

_BY_VALUE = {
    "word": Message("The word “%(value)s”"),
    "thread": Message("The thread “%(value)s”"),
    "author": Message("Written by “%(value)s”"),
    "reference-author": Message("References written by “%(value)s”"),
    "annotator": Message("Labelled by “%(value)s”"),
    "disagreement": Message("Annotators disagreed"),
    "source": Message("From the file “%(value)s”"),
    "kind": Message("Sarcasm of the kind “%(value)s”"),
    "column": Message("“%(column)s” is “%(value)s”"),
}
# Up to, from, and between.
_BY_RANGE = {
    "length": (
        Message("Up to %(most)s characters"),
        Message("%(least)s characters or more"),
        Message("%(least)s to %(most)s characters"),
    ),
    "references": (
        Message("Reference texts: up to %(most)s"),
        Message("Reference texts: %(least)s or more"),
        Message("Reference texts: %(least)s to %(most)s"),
    ),
    "column": (
        Message("“%(column)s” is at most %(most)s"),
        Message("“%(column)s” is at least %(least)s"),
        Message("“%(column)s” is from %(least)s to %(most)s"),
    ),
}


def name_of(rule: Rule, titles: Mapping[str, str]) -> Message:
    """`titles` has the threads' titles."""
    if rule.kind == "trait":
        return NAMES[rule.value]
    values = {"column": rule.column[:LONGEST_VALUE]}
    if ends := {end: f"{at:,.12g}" for end in ("least", "most") if (at := getattr(rule, end)) is not None}:
        form = 0 if rule.least is None else 1 if rule.most is None else 2
        return Message(_BY_RANGE[rule.kind][form].template, values | ends)
    value = rule.value
    if rule.kind == "thread":
        value = titles.get(value) or value
    elif rule.kind == "kind":
        value = KINDS[value].name_ja
    return Message(_BY_VALUE[rule.kind].template, values | {"value": value[:LONGEST_VALUE]})
