"""A step of erasure. A submission goes with its post by itself."""

import orjson

from annotation.erasing.finding import Traces
from annotation.formats.cells import batches
from modeling.models.moderation import Event, Submission


def forget(traces: Traces) -> None:
    for ids in batches(post.id for post in traces.gone):
        Event.objects.filter(submission__in=Submission.objects.filter(post_id__in=ids).values("id")).delete()
    # Reasons are pieces of the text, too short to be recognised as quotations.
    for ids in batches(post.id for post in traces.quoting):
        for submission in Submission.objects.filter(post_id__in=ids):
            answer = orjson.loads(submission.answer)
            for judged in (answer, *answer["sentences"]):
                judged["reasons"] = []
            submission.answer = orjson.dumps(answer).decode()
            submission.save(update_fields=["answer"])
