"""Clearing an erased text and its poster's name from all that runs store, but for the models themselves."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import orjson
from django.db.models.fields.files import FieldFile

from annotation.deleting import delete_files
from annotation.erasing.finding import Traces
from annotation.labels import labels_are_authors
from modeling.attribution.misses import read_misses
from modeling.evaluation.case_results import CaseResults
from modeling.models import Run, WordList
from modeling.models.causes import TextIndex
from modeling.review import index_jobs
from modeling.runs.frozen import Frozen
from modeling.runs.run_files import read_file, write_into
from modeling.slices import starting
from modeling.verification.serving import SCAN

RUN_FIELDS = ("labels", "notes", "figures", "report", "counts")


def drop_derived(traces: Traces) -> None:
    """These hold n-grams, titles and names, and are made again when someone asks for them."""
    project = traces.project
    for row in (*TextIndex.objects.filter(project=project), *project.slice_searches.all()):
        delete_files(row)
        row.delete()
    project.jobs.filter(kind__in=[index_jobs.KIND, starting.KIND], finished__isnull=False).delete()
    for scan in project.jobs.filter(kind=SCAN, result__isnull=False) if traces.request.author else ():
        kept = [each for each in scan.result["accounts"] if each["author"] != traces.request.author]
        project.jobs.filter(id=scan.id).update(result=scan.result | {"accounts": kept})


def mask_notes(traces: Traces) -> None:
    project, quotations = traces.project, traces.quotations
    quotations.mask_rows(project.lexicon_entries.all(), "note")
    quotations.mask_rows(project.patterns.filter(definition__isnull=False), "definition")
    quotations.mask_rows(WordList.objects.filter(label__project=project), "words")
    # These are unique, so two masks could collide.
    for tag in project.cause_tags.all():
        if quotations.masked(tag.name) != tag.name:
            tag.delete()
    for entry in project.lexicon_entries.all():
        if quotations.masked(entry.expression) != entry.expression:
            entry.delete()


def clear_runs(traces: Traces) -> None:
    project, name = traces.project, traces.request.author
    names = {name: traces.bans.stand_in(name)} if name else {}
    keys = names if labels_are_authors(project) else {}
    for run in project.runs.all():
        for field in RUN_FIELDS:
            before = getattr(run, field)
            if (after := _renamed(traces.quotations.masked(before), keys)) != before:
                Run.objects.filter(id=run.id).update(**{field: after})
        if project.item_kind == "pair" and run.predictions_file:
            _clear_cases(run, traces.post_ids, names)
        if keys and run.subsets_file:
            _rename_misses(run, keys)
    holders: list[Any] = [*project.runs.all(), *project.comparisons.all()] if names else []
    for holder in holders:
        if holder.frozen_file:
            _rename_frozen(holder.frozen_file, names, keys)


def _renamed(value: Any, keys: dict[str, str], under: str = "") -> Any:
    """Only where label keys stand, since a poster may well be called "value" or "f1"."""
    if isinstance(value, dict):
        by_key = keys if under in ("classes", "labels") else {}
        return {by_key.get(name, name): _renamed(inner, keys, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_renamed(inner, keys, "each") for inner in value]
    return keys.get(value, value) if under in ("key", "label", "author") else value


def _clear_cases(run: Run, post_ids: set[int], names: dict[str, str]) -> None:
    results = read_file(run.predictions_file, CaseResults.from_bytes)
    before, after = [results[row] for row in range(len(results))], []
    for case in before:
        touched = any(post_ids.intersection(posts) for posts in (case.questioned, *case.references))
        author, other = (names.get(name, name) for name in (case.author, case.questioned_author))
        after.append(
            replace(case, author=author, questioned_author=other, evidence=() if touched else case.evidence)
        )
    if after != before:
        _rewrite(run.predictions_file, CaseResults.of(after).to_bytes())


def _rename_misses(run: Run, keys: dict[str, str]) -> None:
    before = read_misses(run)
    if (after := _renamed(before, keys)) != before:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, misses=np.frombuffer(orjson.dumps(after), np.uint8))
        _rewrite(run.subsets_file, file.getvalue())


def _rename_frozen(file: FieldFile, names: dict[str, str], keys: dict[str, str]) -> None:
    before = Frozen.read(file)
    after = replace(
        before,
        label_ids={keys.get(key, key): label for key, label in before.label_ids.items()},
        labelled=[row._replace(key=keys[row.key]) if row.key in keys else row for row in before.labelled],
        posts=[post._replace(author=names.get(post.author, post.author)) for post in before.posts],
    )
    if after != before:
        _rewrite(file, after.to_bytes())


def _rewrite(file: FieldFile, content: bytes) -> None:
    """Under a new name beside the old, because caches go by a file's name."""
    old, row = str(file.name), file.instance
    folder, _, name = old.rpartition("/")
    new = write_into(folder, name.partition(".")[2], content)
    type(row)._base_manager.filter(pk=row.pk).update(**{file.field.name: new})
    file.storage.delete(old)
