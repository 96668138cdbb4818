"""The formats that anydoc converts: DOC, RTF and XLSB."""

from collections.abc import Iterator, Sequence

import anydoc

from core.reading.archives import expands_too_far
from core.reading.files import damaged, encrypted, unsupported
from core.reading.grids import AS_ABOVE, AS_LEFT, cell_text, padded, table_text
from core.reading.legacy.prepared import RAISED, Prepared
from core.reading.markdown import fenced, web_links
from core.reading.parts import Unread, with_margins
from core.reading.runs import Effect, Run, joined_runs
from core.types import Document


def read_converted(prepared: Prepared) -> Document:
    try:
        source = anydoc.to_document(prepared.content)
    except anydoc.EncryptedError as error:
        raise encrypted() from error
    except anydoc.ResourceLimitError as error:
        raise expands_too_far() from error
    except anydoc.UnsupportedError as error:
        raise unsupported() from error
    except anydoc.ConvertError as error:
        raise damaged() from error
    writer = _Writer(
        [note.id for note in source.notes], "raised" if prepared.struck_is_raised else "struck"
    )
    paragraphs = list(writer.blocks(source.blocks))
    for number, note in enumerate(source.notes, 1):
        paragraphs.append(f"[{number}] {' '.join(writer.blocks(note.blocks))}")
    paragraphs += prepared.asides
    unread = Unread()
    for asset in source.assets:
        if asset.media_type.startswith("image/"):
            unread.add_stored_picture(asset.data)
    return Document(
        text="\n\n".join(filter(None, with_margins(paragraphs, prepared.margins, []))),
        format=anydoc.format_from_bytes(prepared.content) or "",
        gaps=(*prepared.gaps, *unread.gaps()),
        links=web_links(writer.links, ""),
        images=web_links(writer.images, ""),
    )


class _Writer:
    """Markdown with no escapes or emphasis in it, so that a quote reads as the file does."""

    def __init__(self, notes: list[str], struck_means: Effect) -> None:
        self._struck_means = struck_means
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
        runs: list[Run] = []
        is_raised = False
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
            effect = self._struck_means if inline.style and inline.style.strike else ""
            for index, piece in enumerate(text.split(RAISED)):
                is_raised ^= index > 0
                runs.append(Run(piece, "raised" if is_raised else effect))
        return joined_runs(runs)

    def _items(self, items: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(items.items, items.start):
            marker = item.marker_label or ("-" if items.marker == "bullet" else f"{number}.")
            yield f"{marker} " + "\n".join(self.blocks(item.blocks)).replace("\n", "\n  ")

    def _table(self, table: anydoc.Table) -> str:
        slots = table.grid
        if table.kind == "layout":
            cells = (slot.cell for row in slots for slot in row if slot.cell)
            return "\n\n".join(text for cell in cells for text in self.blocks(cell.blocks))
        grid = [[self._slot(slot, number) for slot in row] for number, row in enumerate(slots)]
        return table_text(padded(grid))

    def _slot(self, slot: anydoc.CellSlot, row: int) -> str:
        if slot.cell:
            return cell_text(self.blocks(slot.cell.blocks))
        return AS_LEFT if slot.origin_row == row else AS_ABOVE
