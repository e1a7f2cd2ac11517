"""Tables as Markdown and as LaTeX. A label's name stays text in both."""

import re
from collections.abc import Callable, Iterable

from modeling.taking.tables import Table, Value

MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$!#:@]")
LATEX_SPECIAL = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        # At the start of a row, these would be read as options of the line break before it.
        **{character: "{" + character + "}" for character in "[]*("},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "→": r"$\to$",
        "–": "--",
    }
)
LATEX_HEAD = r"% Needs \usepackage{booktabs}. For Japanese, use upLaTeX, or LuaLaTeX with luatexja."


def markdown(tables: Iterable[Table]) -> str:
    def escape(text: str) -> str:
        return MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text))

    parts = []
    for table in tables:
        head, *body = _cells(table, escape, lambda value: f"{value.text} {value.range}".strip())
        rows = [head, [":--", *["--:"] * len(table.columns)], *body]
        parts.append(f"### {escape(table.title)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    return "\n".join(parts)


def latex(tables: Iterable[Table]) -> str:
    def escape(text: str) -> str:
        return one_line(text).translate(LATEX_SPECIAL)

    def figure(value: Value) -> str:
        return escape(value.text) + (rf" {{\scriptsize {value.range}}}" if value.range else "")

    lines = [LATEX_HEAD]
    for table in tables:
        head, *body = (" & ".join(row) + r" \\" for row in _cells(table, escape, figure))
        lines += ["", r"\begin{table}[tb]", r"\centering\small", rf"\caption{{{escape(table.title)}}}"]
        lines += [rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}", r"\toprule", head, r"\midrule", *body]
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def one_line(text: str) -> str:
    """Without the line breaks and control characters that would end or reverse a row, or break XML."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]+", " ", text).strip()


def _cells(table: Table, escape: Callable[[str], str], figure: Callable[[Value], str]) -> list[list[str]]:
    head = [escape(heading) for heading in (table.corner, *table.columns.values())]
    return [head, *([escape(row.name), *map(figure, row.values)] for row in table.rows)]
