"""The title, author and date that a PDF or an Office file states about itself."""

import re

from core.messages import say
from core.reading.dates import first_date
from core.types import Document

# What programs fill in when nobody does.
_PLACEHOLDER = re.compile(
    r"untitled.*|microsoft \w+ - .*|.*\.(?:docx?|dvi|pdf|indd|tex)|(?:powerpoint )?(?:presentation"
    r"|演示文稿)|admin(?:istrator)?|(?:microsoft office |windows )?(?:user|用户)|unknown|anonymous",
    re.IGNORECASE,
)


def with_properties(document: Document, *, title: str, author: str, saved: str) -> Document:
    """Without a title of its own, it takes the heading that it opens with."""
    is_workbook = document.format in ("xlsx", "ods")  # its headings are only the sheets' names
    heading = None if is_workbook else re.match(r"#+ (.{1,300})", document.text)
    published = first_date(saved)
    return document.model_copy(
        update={
            "title": _meant(title) or (heading[1] if heading else ""),
            "author": _meant(author),
            "published": published,
            "published_from": say("the file's properties") if published else "",
        }
    )


def _meant(value: str) -> str:
    value = " ".join(value[:300].split())
    return "" if _PLACEHOLDER.fullmatch(value) else value
