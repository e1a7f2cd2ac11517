"""A project's polarity lexicon: the starter, overruled by the project's own entries."""

from collections.abc import Sequence
from typing import IO

from annotation.exporting import Export
from annotation.folding import fold
from annotation.formats.table import BadRow
from annotation.formats.writing import WRITERS
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Project
from modeling.models import LexiconEntry, ModelSettings
from modeling.text import lexicon_files
from modeling.text.lexicon_files import MAX_ENTRIES, NAMES, Entry, checked_entry
from modeling.text.polarity import starter_entries
from modeling.text.spelling import expression_key


def project_entries(project: Project) -> dict[str, int]:
    return {entry.expression: entry.polarity for entry in search(project)}


def search(project: Project, q: str = "", polarity: str = "", source: str = "") -> list[Entry]:
    """The entries in force, the project's newest first. Another spelling of `q` leads the list."""
    rows = project.lexicon_entries.order_by("-id").values_list("expression", "polarity", "note")
    found = [Entry(*row) for row in rows]
    if uses_starter(project):
        overruled = {expression_key(entry.expression) for entry in found}
        found += [
            Entry(expression, sign, starter=True)
            for expression, sign in starter_entries().items()
            if expression_key(expression) not in overruled
        ]
    if polarity:
        found = [entry for entry in found if NAMES[entry.polarity] == polarity]
    if source:
        found = [entry for entry in found if entry.starter == (source == "starter")]
    if part := fold(q.strip()):
        key = expression_key(q)
        found = [e for e in found if part in fold(f"{e.expression}\n{e.note}") or _spelt(e, key)]
        found.sort(key=lambda entry: not _spelt(entry, key))
    return found


def uses_starter(project: Project) -> bool:
    return not ModelSettings.objects.filter(project=project, starter_lexicon=False).exists()


def use_starter(project: Project, used: bool) -> None:
    ModelSettings.objects.update_or_create(project=project, defaults={"starter_lexicon": used})


def set_entry(project: Project, expression: str, polarity: int, note: str = "") -> Entry:
    entry = checked_entry(expression, polarity, note)
    _store(project, [entry])
    return entry


def remove_entry(project: Project, expression: str) -> None:
    """Deletes the project's entry, so that the starter's applies again; a starter entry turns neutral."""
    if project.lexicon_entries.filter(expression=expression).delete()[0]:
        return
    if expression not in project_entries(project):
        raise Refusal("The lexicon has no entry “%(expression)s”.", expression=expression)
    set_entry(project, expression, 0)


def upload(project: Project, file: IO[bytes]) -> tuple[int, list[BadRow]]:
    """Adds or changes the file's entries. Returns their number, and the lines that were left out."""
    entries, bad = lexicon_files.read(file)
    if not entries and not bad:
        raise Refusal("The file has no entries.")
    _store(project, entries)
    return len(entries), bad


def export(project: Project, entries: Sequence[Entry]) -> Export:
    return Export(f"{project.slug}-lexicon.csv", WRITERS["csv"].content_type, lexicon_files.write(entries))


def _spelt(entry: Entry, key: str) -> bool:
    return expression_key(entry.expression) == key


def _store(project: Project, entries: Sequence[Entry]) -> None:
    """Other spellings that the project already has follow, so that no two entries disagree."""
    polarities = {expression_key(entry.expression): entry.polarity for entry in entries}
    rows = {
        expression: Entry(expression, polarities[key], note)
        for expression, note in project.lexicon_entries.values_list("expression", "note")
        if (key := expression_key(expression)) in polarities
    }
    changed = len(rows)
    rows |= {entry.expression: entry for entry in entries}
    with locked(project):
        if project.lexicon_entries.count() + len(rows) - changed > MAX_ENTRIES:
            raise Refusal("A lexicon can have up to %(limit)s entries.", limit=MAX_ENTRIES)
        LexiconEntry.objects.bulk_create(
            [
                LexiconEntry(project=project, expression=e.expression, polarity=e.polarity, note=e.note)
                for e in rows.values()
            ],
            batch_size=2000,
            update_conflicts=True,
            unique_fields=["project", "expression"],
            update_fields=["polarity", "note"],
        )
