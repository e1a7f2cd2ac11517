import re
from itertools import zip_longest

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.labelling.exposure import Veil
from annotation.models import Label, Project, Role
from annotation.outages import disk_problem
from annotation.sarcasm_kinds import kind_suffix
from annotation.sweep import worker_alive
from annotation.wording import say

register = template.Library()
register.filter("say", say)
register.filter(kind_suffix)
register.simple_tag(worker_alive)
register.simple_tag(disk_problem)


@register.filter
def allows(project: Project, role: str) -> bool:
    """Whether to offer a link or a button; `access_project` is what guards it."""
    return project.role >= Role[role.upper()]


@register.filter
def chip(label: Label, detail: str = "") -> SafeString:
    name = label.name + kind_suffix(detail)
    return format_html('<span class="chip" style="--label: {}">{}</span>', label.colour, name)


@register.filter
def marked(text: str, words: list[str]) -> SafeString:
    """The text with the searched words highlighted."""
    parts = re.split(f"({'|'.join(map(re.escape, words))})", text, flags=re.IGNORECASE) if words else [text]
    return format_html_join("", "{}{}", zip_longest(parts[::2], map(_mark, parts[1::2]), fillvalue=""))


@register.simple_block_tag
def veiled(content: SafeString, veil: Veil, post_id: int) -> SafeString:
    """Blurs and masks the content as its reader asked. The page gives `veil.words` as `veiled-words`."""
    blurred = post_id in veil.posts
    if not (blurred or veil.words):
        return content
    context = {"content": content, "blurred": blurred}
    return render_to_string("annotation/veiled.html", context)


def _mark(word: str) -> SafeString:
    return format_html("<mark>{}</mark>", word)
