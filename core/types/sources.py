"""What is given to be read, and the document that reading makes of it."""

import re
from bisect import bisect_right
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
    computed_field,
    field_serializer,
    field_validator,
)

from core.errors import Cause
from core.messages import storable
from core.types.fields import Text, content_hash, digest

_OPENING = re.compile(
    r"(?:[^\d@:=：\n]|\d{1,4}(?=[一-鿿])){1,40}(?![^\W\u3000-\U0010ffff]|[@.+-]\w)"
)


class Link(BaseModel, frozen=True):
    url: Text
    label: Text = ""


class Gap(BaseModel, frozen=True):
    """A part of a source that was not read. It becomes a problem of the run."""

    kind: Cause
    message: Text
    retryable: bool = Field(False, description="Reading the source again would get further.")


class Attachment(BaseModel, frozen=True):
    """A PDF or a scan inside an e-mail or a page. Its text is `document.text[start:end]`."""

    file_name: Text
    start: int
    end: int
    page_starts: tuple[int, ...] = Field(description="Counted from `start`.")
    ocr_pages: tuple[int, ...] = ()
    file_hash: str = ""


class Document(BaseModel, frozen=True):
    """Stored source text, in Markdown. Every quote is a slice of `text`."""

    url: Text = ""
    title: Text = ""
    text: Text
    published: date | None = None
    published_from: str = Field("", description="Where the date was found.")
    author: Text = Field("", description="The byline, a paper's authors or a platform's account.")
    format: str = Field("text", description="html, pdf, docx, xlsx, pptx, csv, markdown or text.")
    page_starts: tuple[int, ...] = Field((), description="The offset at which each page begins.")
    links: tuple[Link, ...] = ()
    images: tuple[Link, ...] = ()
    fidelity: Literal["full", "truncated", "snippet", "retelling"] = "full"
    private: bool = Field(True, description="False only for what came from the public web.")
    period: Text = Field("", description="What it reports on, as its cover says: 2022, 2018 Q1.")
    file_name: Text = Field("", description="The name of the file that it was read from.")
    file_hash: str = Field("", description="The key of the stored bytes, for the printed page.")
    ocr_pages: tuple[int, ...] = Field((), description="The pages that OCR read, from 1.")
    retracted: bool = Field(False, description="A search provider lists the paper as retracted.")
    gaps: tuple[Gap, ...] = Field((), description="The parts that could not be read.")
    attachments: tuple[Attachment, ...] = ()

    # With a store of blobs as the context, the text is stored apart and the JSON has its hash.

    @field_serializer("text", when_used="json")
    def _text_out(self, text: str, info: SerializationInfo) -> Any:
        if not info.context:
            return text
        for key in filter(None, [self.file_hash, *(one.file_hash for one in self.attachments)]):
            info.context.keep(key)
        return {"blob": info.context.keep(content_hash(content := text.encode()), content)}

    @field_validator("text", mode="before")
    @classmethod
    def _text_in(cls, text: Any, info: ValidationInfo) -> Any:
        return info.context.text(text["blob"]) if info.context and isinstance(text, dict) else text

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def id(self) -> str:
        # Cached, so build a new Document to change `url` or `text`; model_copy would keep the id.
        return digest(self.url, self.text)

    @property
    def name(self) -> str:
        """With no title or address, the opening words, short of any that masking would hide."""
        opening = _OPENING.match(self.text[:200].lstrip("# \n"))
        return self.title or self.url or (opening[0].strip() if opening else "…")

    def page_at(self, offset: int) -> int | None:
        """In an attachment, its own page."""
        if attachment := self.attachment_at(offset):
            return bisect_right(attachment.page_starts, offset - attachment.start) or None
        return bisect_right(self.page_starts, offset) or None

    def attachment_at(self, offset: int) -> Attachment | None:
        return next((one for one in self.attachments if one.start <= offset < one.end), None)

    def is_ocr(self, offset: int) -> bool:
        return self.page_at(offset) in (self.attachment_at(offset) or self).ocr_pages

    def printed_part(self, start: int, end: int) -> "tuple[Document, int, int]":
        """The attachment that this span is in, or else the document, and the span within it."""
        if not (one := self.attachment_at(start)):
            return self, start, end
        own = one.model_dump(exclude={"start", "end"})
        part = Document(text=self.text[one.start : one.end], format="pdf", **own)
        return part, start - one.start, min(end, one.end) - one.start


class Upload(BaseModel, frozen=True):
    """A file that arrived as bytes."""

    name: str
    content: bytes = Field(repr=False)


def _upload_out(upload: Upload | None, info: SerializationInfo) -> Any:
    if not (upload and info.context):
        return None
    key = info.context.keep(content_hash(upload.content), upload.content)
    return {"name": storable(upload.name), "blob": key}


def _upload_in(value: Any, info: ValidationInfo) -> Any:
    if info.context and isinstance(value, dict):
        return {"name": value["name"], "content": info.context.read(value["blob"])}
    return value


# An upload inside a result. The database keeps its bytes; exports and run files leave it out.
KeptUpload = Annotated[
    Upload | None, BeforeValidator(_upload_in), PlainSerializer(_upload_out, when_used="json")
]


class Unopened(BaseModel, frozen=True):
    """A file whose bytes could not be had."""

    name: Text
    gap: Gap


Source = str | Path | Document | Upload | Unopened
