"""Imported once the apps are ready."""

from annotation.deciding.review_tabs import EARLIER, EarlierQueue
from annotation.erasing.steps import STEPS
from annotation.importing.removal import OBJECTIONS
from annotation.jobs import KINDS, JobKind
from annotation.sweep import CHORES
from modeling.moderation.webhooks import KIND

KINDS[KIND] = JobKind("modeling.moderation.delivering.deliver", textless=True)
CHORES += ["modeling.moderation.placing.place_overdue", "modeling.moderation.webhooks.start_due_delivery"]
STEPS.append("modeling.moderation.erasing.forget")
OBJECTIONS.append("modeling.moderation.queue.require_none_held")
EARLIER.append(EarlierQueue("modeling.moderation.queue.tabs", "modeling.moderation.queue.draw_cards"))
