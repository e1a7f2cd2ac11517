from django import template

from modeling.comparing.starting import comparable
from modeling.dashboard.harmless import has_harmless_view

register = template.Library()
register.filter(comparable)
register.filter(has_harmless_view)
