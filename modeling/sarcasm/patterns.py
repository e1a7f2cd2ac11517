"""A project's sarcasm patterns: the built-in ones, which it may turn off, and its own."""

from dataclasses import dataclass

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Project
from annotation.sarcasm_kinds import KINDS
from modeling.sarcasm.lexicons import project_entries
from modeling.text.polarity import Lexicon
from modeling.text.sarcasm.forms import read_form
from modeling.text.sarcasm.matching import Hit, Matcher
from modeling.text.sarcasm.patterns import Passage, Pattern, built_in_patterns

MAX_OWN_PATTERNS = 100
MAX_NAME = 60
MAX_SENTENCE = 1000


@dataclass(frozen=True)
class ListedPattern:
    pattern: Pattern
    enabled: bool
    own: bool


def listed_patterns(project: Project) -> list[ListedPattern]:
    """In matching order. The project's own come first, so that they decide the kind."""
    rows = list(project.patterns.all())
    off = {row.name for row in rows if not row.enabled}
    own = [Pattern.from_json(row.definition) for row in rows if row.definition]
    return [
        *(ListedPattern(pattern, pattern.name not in off, own=True) for pattern in own),
        *(ListedPattern(pattern, pattern.name not in off, own=False) for pattern in built_in_patterns()),
    ]


def project_patterns(project: Project) -> list[Pattern]:
    """The enabled ones, in matching order."""
    return [listed.pattern for listed in listed_patterns(project) if listed.enabled]


def named_pattern(project: Project, name: str) -> ListedPattern:
    for listed in listed_patterns(project):
        if listed.pattern.name == name:
            return listed
    raise Refusal("There is no pattern named “%(name)s”.", name=name[:MAX_NAME])


def add_pattern(project: Project, pattern: Pattern) -> None:
    # The name is part of the pattern's address in the API.
    if "/" in pattern.name or not pattern.name.strip(".") or not pattern.name.isprintable():
        raise Refusal("A pattern's name cannot hold “/” or control characters, or be only dots.")
    if pattern.kind not in KINDS:
        raise Refusal("The kind must be one of: %(kinds)s", kinds=", ".join(KINDS))
    read_form(pattern.form)
    with locked(project):
        existing = listed_patterns(project)
        if any(listed.pattern.name == pattern.name for listed in existing):
            raise Refusal("There is already a pattern named “%(name)s”.", name=pattern.name)
        if sum(listed.own for listed in existing) >= MAX_OWN_PATTERNS:
            raise Refusal("A project can add at most %(limit)s patterns.", limit=MAX_OWN_PATTERNS)
        project.patterns.create(name=pattern.name, definition=pattern.to_json())


def set_enabled(project: Project, name: str, enabled: bool) -> None:
    with locked(project):
        named_pattern(project, name)
        project.patterns.update_or_create(name=name, defaults={"enabled": enabled})


def delete_pattern(project: Project, name: str) -> None:
    if not named_pattern(project, name).own:
        raise Refusal("A built-in pattern cannot be deleted. Turn it off instead.")
    project.patterns.filter(name=name).delete()


def try_patterns(project: Project, passage: Passage, unsaved: Pattern | None = None) -> list[Hit]:
    """The hits of the unsaved pattern alone or, without one, of every enabled pattern."""
    patterns = [unsaved] if unsaved else project_patterns(project)
    return Matcher(patterns, Lexicon(project_entries(project))).match([passage])[0]
