"""Turns the grid that aligns a printed table into its real columns.

A filing gives `$`, the figure and `)` a cell each, and puts empty columns between the years.
"""

from collections.abc import Sequence
from itertools import pairwise

from core.reading.html.headers import Cell, Row
from core.reading.layout.cells import is_figure, is_split_figure


def join_signs(header: Sequence[Row], body: Sequence[Row]) -> None:
    """A sign in a cell of its own joins its figure, unless each has a heading of its own."""
    headings = [
        next((cell for cell in reversed(column) if cell.text), None)
        for column in zip(*header, strict=True)
    ]
    for row in body:
        places = {cell: column for column, cell in enumerate(row) if cell.text}
        for left, right in pairwise(places):
            if not is_split_figure(left.text, right.text):
                continue
            above = {headings[places[left]], headings[places[right]]} - {None}
            if len(above) < 2 or right.text.startswith(")"):
                figure, sign = (left, right) if is_figure(left.text) else (right, left)
                figure.text, sign.text = left.text + right.text, ""


def real_columns(rows: Sequence[Row], depth: int) -> list[Row]:
    """The rows without spacers. Neighbours that never hold two things at once are one column."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    filled = [any(cell.text for cell in column[depth:]) for column in columns]
    headed = {cell for c, keep in zip(columns, filled, strict=True) if keep for cell in c[:depth]}
    kept: list[list[Cell]] = []
    for column, is_filled in zip(columns, filled, strict=True):
        own_headings = [cell for cell in column[:depth] if cell.text and cell not in headed]
        if not is_filled and not own_headings:
            continue
        # The labels' column has no heading, yet is not part of the first year's.
        is_apart = len(kept) == 1 and any(
            cell.text and cell is not label
            for cell, label in zip(column[:depth], kept[0], strict=False)
        )
        if kept and not is_apart and all(map(_can_share, kept[-1], column)):
            kept[-1] = [a if a.text else b for a, b in zip(kept[-1], column, strict=True)]
        else:
            kept.append(column)
    return [list(row) for row in zip(*kept, strict=True)]


def _can_share(left: Cell, right: Cell) -> bool:
    return left is right or not left.text or not right.text
