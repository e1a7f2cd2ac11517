"""Imported once the apps are ready."""

from annotation.deciding.review_tabs import EARLIER, EarlierQueue
from annotation.erasing.steps import STEPS, TEXTLESS_JOBS
from annotation.importing.removal import OBJECTIONS
from annotation.jobs import KINDS, JobKind
from annotation.sweep import CHORES
from modeling.moderation.webhooks import KIND

KINDS[KIND] = JobKind("modeling.moderation.delivering.deliver")
CHORES += ["modeling.moderation.placing.place_overdue", "modeling.moderation.webhooks.start_due_delivery"]
STEPS.append("modeling.moderation.erasing.forget")
OBJECTIONS.append("modeling.moderation.queue.require_none_held")
TEXTLESS_JOBS.add(KIND)
EARLIER.append(EarlierQueue("modeling.moderation.queue.tabs", "modeling.moderation.queue.draw_cards"))
