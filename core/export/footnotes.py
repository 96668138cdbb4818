"""Word's own footnotes, which python-docx has no call for."""

from typing import Any

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph

_SEPARATORS = {"-1": "separator", "0": "continuationSeparator"}  # Word wants these two first
_POINTS = 8.5


class Footnotes:
    def __init__(self, document: Document) -> None:
        self._notes: Any = parse_xml(f"<w:footnotes {nsdecls('w')}/>")
        for number, kind in _SEPARATORS.items():
            paragraph = self._note({"w:id": number, "w:type": kind})
            separator: Any = OxmlElement(f"w:{kind}")
            paragraph.add_run()._r.append(separator)
        part = XmlPart(
            PackURI("/word/footnotes.xml"),
            CONTENT_TYPE.WML_FOOTNOTES,
            self._notes,
            document.part.package,
        )
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        text = document.styles.add_style("footnote text", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        text.base_style, text.font.size = document.styles["Normal"], Pt(_POINTS)
        text.paragraph_format.space_after = Pt(1)
        mark = document.styles.add_style("footnote reference", WD_STYLE_TYPE.CHARACTER, True)
        mark.font.superscript = True
        self._text_style, self._mark_style = text.style_id, mark.style_id

    def add(self, paragraph: Paragraph, text: str) -> None:
        """Put a footnote at the end of the paragraph as it now stands."""
        number = str(len(self._notes) - len(_SEPARATORS) + 1)
        self._mark(paragraph, OxmlElement("w:footnoteReference", {qn("w:id"): number}))
        note = self._note({"w:id": number})
        note._p.style = self._text_style
        self._mark(note, OxmlElement("w:footnoteRef"))
        note.add_run(f" {text}")

    def _note(self, attributes: dict[str, str]) -> Paragraph:
        note = OxmlElement("w:footnote", {qn(name): value for name, value in attributes.items()})
        paragraph: Any = OxmlElement("w:p")
        note.append(paragraph)
        self._notes.append(note)
        return Paragraph(paragraph, self._notes)

    def _mark(self, paragraph: Paragraph, mark: Any) -> None:
        run = paragraph.add_run()._r
        run.style = self._mark_style
        run.append(mark)
