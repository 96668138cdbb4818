"""An e-mail as a document: its header lines, its body, then each attachment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from core.errors import SiftdeskError
from core.messages import say
from core.reading.parts import LARGEST_LOGO_BYTES, listed, unread
from core.types import Document, Gap, Upload

ReadFile = Callable[[Upload], Document]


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


def letter_document(letter: Letter, format: str, read_file: ReadFile) -> Document:
    fields = {"From": letter.sender, "To": letter.recipients, "Date": letter.sent}
    blocks = [
        f"# {letter.subject}" if letter.subject else "",
        *(f"{name}: {value}" for name, value in fields.items() if value),
        *(body.text.strip() for body in letter.bodies),
    ]
    gaps = list(letter.gaps)
    for attachment in letter.attachments:
        name = attachment.name if isinstance(attachment, Upload) else attachment.subject
        try:
            if isinstance(attachment, Letter):
                document = letter_document(attachment, format, read_file)
            else:
                document = read_file(attachment)
        except SiftdeskError as error:
            gaps.append(_in_attachment(name, Gap(kind=error.kind, message=error.message)))
        else:
            blocks += [f"## Attachment: {name}", document.text.strip()]
            gaps += [_in_attachment(name, gap) for gap in document.gaps]
    if names := listed(
        one.name for one in letter.pictures if len(one.content) > LARGEST_LOGO_BYTES
    ):
        gaps.append(unread(say("Pictures in the e-mail were not read: {names}.", names=names)))
    sent = letter.sent if letter.sent and letter.sent <= date.today() else None
    return Document(
        title=letter.subject,
        text="\n\n".join(filter(None, blocks)),
        author=letter.sender.partition("<")[0].strip('" ') or letter.sender.strip("<>"),
        published=sent,
        published_from=say("the e-mail's header") if sent else "",
        format=format,
        links=tuple(link for body in letter.bodies for link in body.links),
        gaps=tuple(gaps),
    )


def _in_attachment(name: str, gap: Gap) -> Gap:
    message = say("Attachment {name}: {reason}", name=name, reason=gap.message)
    return gap.model_copy(update={"message": message})
