from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotation.models import Label, Project, Role
from annotation.sweep import worker_alive
from annotation.wording import say

register = template.Library()
register.filter("say", say)
register.simple_tag(worker_alive)


@register.filter
def allows(project: Project, role: str) -> bool:
    """Whether to offer a link or a button; `access_project` is what guards it."""
    return project.role >= Role[role.upper()]


@register.filter
def chip(label: Label) -> SafeString:
    return format_html('<span class="chip" style="--label: {}">{}</span>', label.colour, label.name)
