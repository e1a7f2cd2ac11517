"""What a run keeps so that it can be reported and made again."""

from collections import Counter
from collections.abc import Sequence

from annotation.messages import Message
from annotation.models import Job
from modeling.evaluation.splits import Example
from modeling.models import Run
from modeling.runs.frozen import Frozen
from modeling.runs.run_files import write_file
from modeling.runs.versions import versions_for


def keep_record(run: Run, job: Job, frozen: Frozen, **counts: object) -> None:
    run.frozen_file = write_file(job, "json.gz", frozen.to_bytes())
    run.locked_set_id, run.versions, run.counts = frozen.lock_id, versions_for(run), counts


def example_counts(examples: Sequence[Example]) -> dict[str, object]:
    return {
        "items": len(examples),
        "posts": len({each.post for each in examples}),
        "threads": len({each.thread for each in examples} - {""}),
        "labels": dict(Counter(each.label for each in examples)),
    }


def lock_notes(frozen: Frozen) -> list[Message]:
    if not frozen.lock_id:
        return []
    if not any(row.test and row.testable for row in frozen.labelled):
        first = Message(
            "The locked test set has no labels yet. It was left out, and the other items were tested."
        )
    elif frozen.marked:
        first = Message("The test set is the locked one, together with the posts that came marked “test”.")
    else:
        first = Message("The test set is the locked one.")
    withheld = Message(
        "Left out of training as copies of a locked text, or as locked items with a rule's label: %(count)s.",
        {"count": frozen.withheld},
    )
    return [first, withheld] if frozen.withheld else [first]
