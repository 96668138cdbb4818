"""An e-mail as a document: its header lines, its body, then each attachment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

from core.errors import SiftdeskError
from core.messages import say
from core.reading.attachments import with_parts
from core.reading.parts import LARGEST_LOGO_BYTES, listed, unread, with_garbled_named
from core.types import Document, Gap, Upload


@dataclass
class Letter:
    subject: str = ""
    sender: str = ""
    recipients: str = ""
    sent: date | None = None
    bodies: list[Document] = field(default_factory=list)
    attachments: list["Upload | Letter"] = field(default_factory=list)
    pictures: list[Upload] = field(default_factory=list)  # shown in the body
    gaps: list[Gap] = field(default_factory=list)
    format: str = "eml"

    def files(self) -> Iterator[Upload]:
        """Those of the letters that it forwards too."""
        for attachment in self.attachments:
            yield from attachment.files() if isinstance(attachment, Letter) else [attachment]


def letter_document(letter: Letter, files: Mapping[Upload, Document | SiftdeskError]) -> Document:
    """`files` has what became of each of `letter.files()`."""
    fields = {"From": letter.sender, "To": letter.recipients, "Date": letter.sent}
    blocks = [
        f"# {letter.subject}" if letter.subject else "",
        *(f"{name}: {value}" for name, value in fields.items() if value),
        *(body.text.strip() for body in letter.bodies),
    ]
    gaps = [*letter.gaps, *(gap for body in letter.bodies for gap in with_garbled_named(body).gaps)]
    parts = []
    for one in letter.attachments:
        name = one.name if isinstance(one, Upload) else one.subject
        read = files[one] if isinstance(one, Upload) else letter_document(one, files)
        if isinstance(read, SiftdeskError):
            gap = Gap(kind=read.kind, message=read.message, retryable=read.retryable)
            gaps.append(_in_attachment(name, gap))
        else:
            parts.append((f"Attachment: {name}", read))
            gaps += [_in_attachment(name, gap) for gap in read.gaps]
    if names := listed(
        one.name for one in letter.pictures if len(one.content) > LARGEST_LOGO_BYTES
    ):
        gaps.append(unread(say("Pictures in the e-mail were not read: {names}.", names=names)))
    sent = letter.sent if letter.sent and letter.sent <= date.today() else None
    document = Document(
        title=letter.subject,
        text="\n\n".join(filter(None, blocks)),
        author=letter.sender.partition("<")[0].strip('" ') or letter.sender.strip("<>"),
        published=sent,
        published_from=say("the e-mail's header") if sent else "",
        format=letter.format,
        links=tuple(link for body in letter.bodies for link in body.links),
        gaps=tuple(gaps),
    )
    return with_parts(document, parts)


def _in_attachment(name: str, gap: Gap) -> Gap:
    message = say("Attachment {name}: {reason}", name=name, reason=gap.message)
    return gap.model_copy(update={"message": message})
