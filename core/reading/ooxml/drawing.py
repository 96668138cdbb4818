"""The text of shapes, and the tables, charts and diagrams that Word and PowerPoint frame alike."""

import math
from collections.abc import Iterator

from core.reading.grids import AS_ABOVE, AS_LEFT, cell_text, padded, table_text
from core.reading.ooxml.charts import chart_text
from core.reading.ooxml.equations import equation_text
from core.reading.ooxml.package import Element, Package, attribute, integer, is_true
from core.reading.parts import Unread
from core.reading.runs import Effect, Run, joined_runs
from core.reading.symbols import in_font

_EMU_A_CM = 360_000


def paragraph_text(paragraph: Element) -> str:
    return joined_runs(_runs(paragraph)).strip()


def _runs(paragraph: Element) -> Iterator[Run]:
    for child in paragraph:
        if child.tag == "br":
            yield Run("\n")
        elif child.tag == "m":
            yield from (Run(equation_text(equation)) for equation in child.iter("oMath"))
        elif child.tag in ("r", "fld"):
            text = child.findtext("t", "")
            is_private = any("\uf000" <= character <= "\uf0ff" for character in text)
            font = attribute(child.find("rPr/sym" if is_private else "rPr/latin"), "typeface")
            if is_private:  # the symbol font applies to these characters alone
                text = "".join(in_font(c, font or "") if c >= "\uf000" else c for c in text)
            else:
                text = in_font(text, font or "")
            yield Run(text, _effect(child.find("rPr")))


def _effect(properties: Element | None) -> Effect:
    if attribute(properties, "strike") in ("sngStrike", "dblStrike"):
        return "struck"
    baseline = float((attribute(properties, "baseline") or "0").rstrip("%"))
    return "raised" if baseline > 0 else "lowered" if baseline < 0 else ""


def graphic_text(package: Package, part: str, graphic: Element) -> str | None:
    """The content of a graphicData element, or None for a kind that cannot be read."""
    if (table := graphic.find("tbl")) is not None:
        return _table_text(table)
    for chart in graphic.iterfind("chart"):
        if package.entry(target := package.target(part, chart)):
            return chart_text(package.xml(target))
    for diagram in graphic.iterfind("relIds"):
        if package.entry(target := package.target(part, diagram, "dm")):
            texts = map(paragraph_text, package.xml(target).iterfind("ptLst/pt/t/p"))
            return "\n".join(f"- {text}" for text in texts if text)
    return None


def add_pictures(unread: Unread, drawing: Element) -> None:
    for picture in drawing.iter("pic"):
        size = picture.find("spPr/xfrm/ext")
        if size is None:  # it fills a slide's placeholder
            unread.add_picture(math.inf, math.inf)
        else:
            unread.add_picture(*(integer(size, side) / _EMU_A_CM for side in ("cx", "cy")))


def _table_text(table: Element) -> str:
    rows = [[_cell(cell) for cell in row.iterfind("tc")] for row in table.iterfind("tr")]
    return table_text(padded(rows))


def _cell(cell: Element) -> str:
    if is_true(cell.get("vMerge")):
        return AS_ABOVE
    return (
        AS_LEFT if is_true(cell.get("hMerge")) else cell_text(map(paragraph_text, cell.iter("p")))
    )
