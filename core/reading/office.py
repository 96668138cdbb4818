"""Word, Excel and PowerPoint files, and their OpenDocument and older kin."""

from collections.abc import Iterator, Sequence

import anydoc

from core.reading.archives import archive_properties, check_archive, expands_too_far
from core.reading.files import damaged, encrypted, unsupported
from core.reading.markdown import LONGEST_REPEAT, fenced, pipe_table, web_links
from core.reading.properties import with_properties
from core.settings.general import Limits
from core.types import Document


def read_office(content: bytes, limits: Limits) -> Document:
    check_archive(content, limits)
    try:
        source = anydoc.to_document(content)
    except anydoc.EncryptedError as error:
        raise encrypted() from error
    except anydoc.ResourceLimitError as error:
        raise expands_too_far() from error
    except anydoc.UnsupportedError as error:
        raise unsupported() from error
    except anydoc.ConvertError as error:
        raise damaged() from error
    writer = _Writer([note.id for note in source.notes])
    paragraphs = list(writer.blocks(source.blocks))
    for number, note in enumerate(source.notes, 1):
        paragraphs.append(f"[{number}] {' '.join(writer.blocks(note.blocks))}")
    document = Document(
        text="\n\n".join(paragraphs),
        format=anydoc.format_from_bytes(content) or "",
        links=web_links(writer.links, ""),
        images=web_links(writer.images, ""),
    )
    return with_properties(document, **archive_properties(content))


class _Writer:
    """Markdown with no escapes or emphasis in it, so that a quote reads as the file does."""

    def __init__(self, notes: list[str]) -> None:
        self._notes = {note: f"[{number}]" for number, note in enumerate(notes, 1)}
        self.links: list[tuple[str, str]] = []
        self.images: list[tuple[str, str]] = []

    def blocks(self, blocks: Sequence[anydoc.Block]) -> Iterator[str]:
        return filter(None, map(self._block, blocks))

    def _block(self, block: anydoc.Block) -> str:
        if block.table is not None:
            return self._table(block.table)
        if block.list is not None:
            return "\n".join(self._items(block.list))
        if block.kind == "code_block":
            return fenced(block.text or "", block.lang or "")
        if block.kind == "block_quote":
            return "\n\n".join(f"> {text}" for text in self.blocks(block.blocks or ()))
        text = (block.text or self._inlines(block.content or ())).strip()
        if text and block.kind == "heading":
            return f"{'#' * (block.level or 1)} {' '.join(text.split())}"
        return text

    def _inlines(self, inlines: Sequence[anydoc.Inline]) -> str:
        pieces = []
        for inline in inlines:
            text = inline.text or self._inlines(inline.content or ())
            if inline.kind == "line_break":
                text = "\n"
            elif inline.kind == "note_ref":
                text = self._notes.get(inline.note_id or "", "")
            elif inline.kind == "checkbox":
                text = "☑ " if inline.checked else "☐ "
            elif inline.target:
                self.links.append((inline.target.value, text))
            elif inline.source and inline.source.url:
                self.images.append((inline.source.url, inline.alt or ""))
            elif inline.style and inline.style.strike:
                text = f"~~{text}~~"
            pieces.append(text)
        return "".join(pieces)

    def _items(self, items: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(items.items, items.start):
            marker = item.marker_label or ("-" if items.marker == "bullet" else f"{number}.")
            yield f"{marker} " + "\n".join(self.blocks(item.blocks)).replace("\n", "\n  ")

    def _table(self, table: anydoc.Table) -> str:
        """A merged cell is repeated in each place that it covers."""
        slots = table.grid
        if table.kind == "layout":
            cells = (slot.cell for row in slots for slot in row if slot.cell)
            return "\n\n".join(text for cell in cells for text in self.blocks(cell.blocks))
        grid: list[list[str]] = []
        for row in slots:
            grid.append([])
            for slot in row:
                if cell := slot.cell:
                    grid[-1].append("\n".join(self.blocks(cell.blocks)).replace("\n", "; "))
                else:
                    origin = grid[slot.origin_row or 0][slot.origin_col or 0]
                    grid[-1].append(origin[:LONGEST_REPEAT])
        return pipe_table(grid, table.header_rows)
