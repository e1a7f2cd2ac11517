from django import template

register = template.Library()


@register.filter
def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−") if round(value, 3) else "±0.000"


@register.filter
def p_value(value: float) -> str:
    """A thousand swaps cannot show less than 0.001."""
    return f"p\xa0{'≤' if value < 0.001 else '='}\xa0{value:.3f}"


@register.filter
def threshold(value: float) -> str:
    """Naive Bayes can have its best at 0.99997, which must not read as 1.000."""
    return f"{value:.3f}" if 0.005 <= value <= 0.995 else f"{value:.10f}".rstrip("0")
