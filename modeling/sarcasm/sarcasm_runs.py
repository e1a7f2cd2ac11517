"""What a run on sarcasm adds to the usual figures: its hits by pattern, and its recall by kind."""

import io
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job, Project
from annotation.sarcasm_kinds import KINDS
from modeling.evaluation.breakdown import precision_by_pattern, recall_by_kind
from modeling.evaluation.experiment import Outcome
from modeling.evaluation.splits import Example
from modeling.methods.cues import CueReader
from modeling.models import Run
from modeling.runs.frozen import Frozen
from modeling.runs.run_files import write_file
from modeling.runs.subsets import ANY_PATTERN, NO_KIND, kind_subset, pattern_subset
from modeling.runs.thawing import thaw

SARCASM = "sarcasm"
# A batch may need the parser for every text, and a cancelled run waits for it.
TEXTS_A_BATCH = 250


@dataclass(frozen=True)
class Survey:
    examples: list[Example]
    patterns: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By key, as the run's page describes them."""
    hits: dict[str, list[int]] = field(default_factory=dict)
    """The ids of the items that each pattern matches. Empty if no patterns were tried."""
    sentences: int = 0


def survey(project: Project, frozen: Frozen, examples: list[Example], progress: Progress) -> Survey:
    """Tries the patterns on `frozen.unlabelled`, which for them is every item."""
    reader, places, done = CueReader.of(frozen.rules), frozen.unlabelled or (), 0
    hits: dict[str, list[int]] = {key: [] for key in (ANY_PATTERN, *reader.patterns)}
    for batch in thaw(project, places, TEXTS_A_BATCH):
        progress(done / len(places), Message("Matching the patterns"))
        for item, found in zip(batch, reader.hits(list(batch.values())), strict=True):
            for key in [ANY_PATTERN, *(hit.pattern for hit in found)] if found else []:
                hits[key].append(item)
        done += len(batch)
    return Survey(examples, reader.descriptions(), hits, done)


def add_breakdown(run: Run, job: Job, found: Survey, outcome: Outcome) -> None:
    sarcastic = [example for example in found.examples if example.label == SARCASM]
    hits = {key: np.array(ids, np.int64) for key, ids in found.hits.items()}
    kinds = {
        kind: np.array([each.item_id for each in sarcastic if (each.kind or NO_KIND) == kind], np.int64)
        for kind in (*KINDS, NO_KIND)
    }
    precision = {}
    if outcome.predictions is not None and SARCASM in outcome.keys:
        rows, sarcasm = outcome.predictions.select(outcome.predictions.tested), outcome.keys.index(SARCASM)
        precision = precision_by_pattern(rows, sarcasm, hits, run.seed)
        recall = recall_by_kind(rows, sarcasm, kinds, run.seed)
        run.report["kinds"] = [{"key": kind, **share} for kind, share in recall.items() if share["tested"]]
    if hits:
        together, *each = (
            {"key": key, **found.patterns.get(key, {}), "hits": len(ids), "precision": precision.get(key)}
            for key, ids in hits.items()
        )
        run.report["patterns"] = {"sentences": found.sentences, "together": together, "each": each}
    subsets = {pattern_subset(key): ids for key, ids in hits.items()}
    subsets |= {kind_subset(kind): ids for kind, ids in kinds.items()}
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **subsets)
    run.subsets_file = write_file(job, "npz", file.getvalue())
