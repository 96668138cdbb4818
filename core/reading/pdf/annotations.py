"""What was typed onto a PDF page: the values of a form, text boxes and comments."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.reading.layout.spans import WIDE, Span

_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_COMMENTS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_HIGHLIGHT)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_USUAL_SIZE = 10.0
_MOST_ANNOTATIONS = 2000


def with_annotations(
    spans: list[Span], page: pdfium.PdfPage, upright: pdfium.PdfMatrix
) -> list[Span]:
    """Each value stands beside its label, and the comments follow the page's text."""
    spans, comments = list(spans), []
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_ANNOTATIONS)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind, box = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
        text = _text(annotation, kind, page.pdf.formenv)
        if text and kind in _COMMENTS:
            comments.append(text)
        elif text and raw.FPDFAnnot_GetRect(annotation, box):
            _insert(spans, text, *upright.on_rect(box.left, box.bottom, box.right, box.top))
        raw.FPDFPage_CloseAnnot(annotation)
    for comment in comments:
        last = max(spans, key=lambda span: span.y, default=Span("", 0, 0, 0, _USUAL_SIZE))
        spans.append(Span(f"[Comment: {comment}]", 0, 1, last.y + 5 * last.size, last.size))
    return spans


def _text(annotation: Any, kind: int, form: Any) -> str:
    if kind == raw.FPDF_ANNOT_LINK or raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
        return ""
    if kind == raw.FPDF_ANNOT_FREETEXT or kind in _COMMENTS:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if kind != raw.FPDF_ANNOT_WIDGET or not form:
        return ""
    field = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if field in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    is_read = field in _TYPED and not is_secret
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation) if is_read else ""


def _string(read: Callable[..., int], *arguments: object) -> str:
    length = read(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2 + 1))()
    read(*arguments, buffer, length)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").replace("\0", "").split())


def _insert(
    spans: list[Span], text: str, left: float, top: float, right: float, bottom: float
) -> None:
    beside = [i for i, span in enumerate(spans) if top <= span.y - span.size / 3 <= bottom]
    before = [i for i in beside if spans[i].left < left]
    above = [i for i, span in enumerate(spans) if span.y < bottom and span.left < right]
    if before:
        label = max(before, key=lambda i: spans[i].left)
        place, y, size = label + 1, spans[label].y, spans[label].size
        left = max(left, min(spans[label].right + size / 3, right - 1))
    elif beside:
        place = min(beside, key=lambda i: spans[i].left)
        y, size = spans[place].y, spans[place].size
    else:
        place = max(above, key=lambda i: (spans[i].y, spans[i].left), default=-1) + 1
        size = spans[place - 1].size if place else _USUAL_SIZE
        y = min(bottom, top + size)
    width = len(text) * size * (1 if WIDE.match(text) else 0.5)
    spans.insert(place, Span(text, left, min(right, left + width), y, size))
