"""Drawing in SVG, for paper: black on white, with attributes alone, so that any program shows it alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

from modeling.taking.markup import one_line

INK, MUTED, GRID = "#1d1f22", "#61656b", "#e0e0dc"
FONT = "Helvetica, Arial, 'Hiragino Sans', 'Yu Gothic', 'Noto Sans CJK JP', sans-serif"
SIZE = 13
WIDTH, HEIGHT = 480, 380
LEFT, RIGHT, TOP, BOTTOM = 60, 460, 66, 330


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str
    wide: bool


def text_width(text: str) -> float:
    """An estimate: no font is at hand."""
    return SIZE * sum(1 if east_asian_width(character) in "WFA" else 0.58 for character in text)


def shortened(text: str, width: float = 150) -> str:
    text = one_line(text)
    while text_width(text) > width:
        text = text.removesuffix("…")[:-1] + "…"
    return text


class Drawing:
    def __init__(self, title: str, width: float = WIDTH, height: float = HEIGHT) -> None:
        self.title, width, height = one_line(title), ceil(width), ceil(height)
        self._wide = width > 1.2 * WIDTH
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.attrib |= _attributes(
            width=width, height=height, viewBox=f"0 0 {width} {height}", font_family=FONT, font_size=SIZE
        )
        SubElement(self._root, "title").text = self.title
        self.add("rect", width=width, height=height, fill="#fff")
        self.text(16, 24, shortened(title, (width - 32) * 0.9), "start", font_size=14, font_weight="bold")

    def add(self, tag: str, **attributes: object) -> Element:
        return SubElement(self._root, tag, _attributes(**attributes))

    def text(
        self, x: float, y: float, text: str, anchor: str = "middle", turn: int = 0, **more: object
    ) -> None:
        turned = {"transform": f"rotate({turn} {x:.1f} {y:.1f})"} if turn else {}
        self.add("text", x=x, y=y, text_anchor=anchor, **{"fill": INK, **turned, **more}).text = one_line(
            text
        )

    def chart(self) -> Chart:
        return Chart(self.title, tostring(self._root, encoding="unicode"), self._wide)


class Plot(Drawing):
    """Axes from 0 to 1 across, and from 0 to `top` upwards."""

    def __init__(self, title: str, across: str, upwards: str, top: float = 1) -> None:
        super().__init__(title)
        self._top, self._legend = top, float(LEFT)
        for step in range(6):
            x, y = self.at(step / 5, top * step / 5)
            self.add("path", d=f"M{LEFT} {y:.1f}H{RIGHT}M{x:.1f} {TOP}V{BOTTOM}", stroke=GRID)
            self.text(x, BOTTOM + 18, f"{step / 5:g}", fill=MUTED)
            self.text(LEFT - 8, y + 4, f"{top * step / 5:.2g}", "end", fill=MUTED)
        self.text((LEFT + RIGHT) / 2, HEIGHT - 12, across)
        self.text(18, (TOP + BOTTOM) / 2, upwards, turn=-90)

    def at(self, x: float, y: float) -> tuple[float, float]:
        return LEFT + x * (RIGHT - LEFT), BOTTOM - y / self._top * (BOTTOM - TOP)

    def line(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        colour: str,
        name: str = "",
        dashes: str = "none",
        **more: object,
    ) -> None:
        """Lines differ in their dashes too, for print in grey."""
        style = {"fill": "none", "stroke": colour, "stroke_width": 2, "stroke_dasharray": dashes, **more}
        points = " ".join("{:.1f},{:.1f}".format(*self.at(x, y)) for x, y in zip(xs, ys, strict=True))
        self.add("polyline", points=points, stroke_linejoin="round", **style)
        if name:
            self.add("path", d=f"M{self._legend:.1f} 47h20", **style)
            self._name(name)

    def steps(self, heights: Sequence[float], colour: str, name: str, dashes: str = "none") -> None:
        xs = [edge / len(heights) for edge in range(len(heights) + 1) for _ in range(2)]
        ys = [0, *(height for height in heights for _ in range(2)), 0]
        self.line(xs, ys, colour, name, dashes, fill=colour, fill_opacity=0.2)

    def dot(self, x: float, y: float, name: str) -> None:
        for across, down in (self.at(x, y), (self._legend + 14, 47)):
            self.add("circle", cx=across, cy=down, r=5, fill=INK, stroke="#fff")
        self._name(name)

    def _name(self, name: str) -> None:
        self.text(self._legend + 25, 51, name, "start")
        self._legend += 38 + text_width(name)


def _attributes(**values: object) -> dict[str, str]:
    return {
        name.replace("_", "-"): f"{value:.2f}" if isinstance(value, float) else str(value)
        for name, value in values.items()
    }
