"""A project's polarity lexicon: the starter, overruled by the project's own entries."""

from annotation.models import Project
from modeling.models import ModelSettings
from modeling.text.polarity import starter_entries
from modeling.text.spelling import expression_key


def project_entries(project: Project) -> dict[str, int]:
    own = dict(project.lexicon_entries.order_by("expression").values_list("expression", "polarity"))
    if ModelSettings.objects.filter(project=project, starter_lexicon=False).exists():
        return own
    overruled = {expression_key(expression) for expression in own}
    return {e: p for e, p in starter_entries().items() if expression_key(e) not in overruled} | own
