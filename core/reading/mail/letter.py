"""An e-mail as a document: its header lines, its body, then each attachment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from core.errors import SiftdeskError
from core.messages import say
from core.reading.html.blocks import lay_out
from core.reading.html.tree import clear, parse_html
from core.reading.markdown import web_links
from core.reading.parts import listed, unread
from core.types import Document, Gap, Upload

ReadFile = Callable[[Upload], Document]

_LARGEST_LOGO = 30_000  # bytes; a larger picture in the body may be a table or a chart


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


def html_body(html: str) -> Document:
    """All of it: a letter has no menus to leave out."""
    root = parse_html(f"<body>{html}")
    clear(root)
    blocks = lay_out(root).blocks
    links = ((a.get("href", ""), a.text_content()) for block in blocks for a in block.links)
    return Document(text="\n\n".join(b.markdown for b in blocks), links=web_links(links, ""))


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
    if names := listed(one.name for one in letter.pictures if len(one.content) > _LARGEST_LOGO):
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
