"""Finds a sheet's header row, and the columns that a job needs, in either language."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.delimited import Record, used_width
from core.reading.urls import find_urls
from core.text.tokens import fold
from core.types import Cell

Role = Literal["claim", "question", "url", "request"]

_SPELLINGS: dict[Role, str] = {
    "claim": "claim statement assertion fact 声明 说法 主张 断言 陈述 论断 观点 言论 声称 传言",
    "question": "question query queries search topic 问题 提问 查询 搜索 检索 关键词 主题",
    "url": "url link address website webpage page href uri 网址 链接 连结 地址 网页",
    "request": "request prompt instruction task 请求 要求 需求 指令 任务 提示词",
}
# Words that may stand beside a spelling without changing what the column holds.
_FILLERS = re.compile(
    r"text|content|tocheck|toverify|tobechecked|the|your|research|search|source|article|web|page"
    r"|summary|list|待核查|待核实|待验证|待查|内容|文本|原文|研究|来源|文章|网页|摘要|列表|词|的"
)
_WIDEST = 16_384  # columns, as in Excel


@dataclass(frozen=True)
class HeaderFinder:
    roles: Sequence[Role]
    chosen: Mapping[Role, str]

    def find(self, head: list[Record]) -> Record | None:
        """The first row that names a wanted column. A title that does is narrower, or repeated."""
        named = [
            (number, cells)
            for position, (number, cells) in enumerate(head)
            # Further down a list, a lone word such as "topic" is an item.
            if (position < 4 or _filled(cells) > 1) and any(self._matches(cells).values())
        ]
        if len(named) > 1 and _filled(named[0][1]) == 1:
            is_next = head.index(named[1]) == head.index(named[0]) + 1
            if _filled(named[1][1]) > 1 or is_next:
                return named[1]
        return named[0] if named else None

    def columns(self, header: Sequence[Cell]) -> dict[Role, int]:
        matches = self._matches(header)
        for role, indexes in matches.items():
            if len(indexes) > 1:
                message = say(
                    "More than one column could hold the {role}: {columns}. Rename the others.",
                    role=role,
                    columns=", ".join(cell_text(header[index]) for index in indexes),
                )
                raise SiftdeskError(Cause.BAD_INPUT, message)
            if not indexes and role in self.chosen:
                raise self._missing(header, [self.chosen[role]])
        return {role: indexes[0] for role, indexes in matches.items() if indexes}

    def header_of_list(self, head: list[Record]) -> list[Cell]:
        width = max(used_width(cells) for _, cells in head)
        if self.chosen or any(_filled(cells[: width - 1]) for _, cells in head):
            widest = max((cells for _, cells in head), key=_filled)
            raise self._missing(widest, list(self.chosen.values()) or self.roles)
        items = [cell_text(cells[width - 1]) for _, cells in head]
        addresses = sum(1 for item in items if len(item.split()) <= 2 and find_urls(item))
        role = "url" if "url" in self.roles and addresses > len(items) / 2 else self.roles[0]
        return [*[""] * (width - 1), role]

    def _matches(self, cells: Sequence[Cell]) -> dict[Role, list[int]]:
        """For each role, the columns that spell it: exactly, or else with filler words."""
        keys = [_key(cell_text(cell)[:80]) for cell in cells[:_WIDEST]]
        matches: dict[Role, list[int]] = {}
        for role in dict.fromkeys([*self.roles, *self.chosen]):
            if role in self.chosen:
                name = fold(self.chosen[role]).strip()
                matches[role] = [i for i, cell in enumerate(cells) if fold(cell_text(cell)) == name]
                continue
            words = _SPELLINGS[role].split()
            spelled = {word + ending for word in words for ending in ("", "s")}
            matches[role] = (
                [i for i, key in enumerate(keys) if key == role]
                or [i for i, key in enumerate(keys) if key in spelled]
                or [i for i, key in enumerate(keys) if _FILLERS.sub("", key) in spelled]
                or [i for i, key in enumerate(keys) if _in_both_languages(key, spelled)]
            )
        return matches

    def _missing(self, header: Sequence[Cell], wanted: Sequence[str]) -> SiftdeskError:
        message = say(
            "No column is headed {wanted}. The columns are: {columns}. Rename the one to use.",
            wanted=" / ".join(wanted),
            columns=", ".join(cell_text(cell)[:40] for cell in header[:20]),
        )
        return SiftdeskError(Cause.BAD_INPUT, message)


def cell_text(cell: Cell) -> str:
    return "" if cell is None else str(cell).strip()


def _filled(cells: Sequence[Cell]) -> int:
    return sum(1 for cell in cells[:_WIDEST] if cell_text(cell))


def _key(heading: str) -> str:
    """A heading without case, spaces, punctuation or a note in brackets."""
    return re.sub(r"(?<=.)[(\[【].*|[\W_]", "", fold(heading))


def _in_both_languages(key: str, spelled: set[str]) -> bool:
    return set(re.findall(r"[a-z]+|[^a-z]+", key) or [""]) <= spelled


def distinct_names(header: Sequence[Cell]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell_text(cell) or f"column {position}"
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)
