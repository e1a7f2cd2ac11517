"""A project's sarcasm patterns: the built-in ones, which it may turn off, and its own."""

from dataclasses import dataclass

from annotation.models import Project
from modeling.text.sarcasm.patterns import Pattern, built_in_patterns


@dataclass(frozen=True)
class ListedPattern:
    pattern: Pattern
    enabled: bool
    own: bool


def listed_patterns(project: Project) -> list[ListedPattern]:
    """In matching order. The project's own come first, so that they decide the kind."""
    rows = list(project.patterns.all())
    off = {row.name for row in rows if not row.enabled}
    return [
        *(
            ListedPattern(Pattern.from_json(row.definition), row.enabled, True)
            for row in rows
            if row.definition
        ),
        *(ListedPattern(pattern, pattern.name not in off, False) for pattern in built_in_patterns()),
    ]


def project_patterns(project: Project) -> list[Pattern]:
    """The enabled ones, in matching order."""
    return [listed.pattern for listed in listed_patterns(project) if listed.enabled]
