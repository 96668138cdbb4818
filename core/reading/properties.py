"""The title and author that a PDF or an Office file states about itself.

Programs fill these in when nobody does, so most are of no use. The cover page outranks them.
"""

import re

from core.types import Document

_PLACEHOLDER_TITLE = re.compile(
    r"\W*(?:untitled|unknown|unspecified|anonymous|no title|无标题|未命名|microsoft \w+ - ).*"
    r"|(?:word |powerpoint |new |新建 ?)?(?:document|presentation|slide|book|sheet|title|layout"
    r"|print|演示文稿|幻灯片|工作簿|文档|标题) ?\d*"
    r"|.*\.(?:docx?|xlsx?|pptx?|rtf|txt|html?|dvi|pdf|indd|qx[dp]|tex)"  # a file's name
    r"|(?:about|blob|data|file|https?):\S*|[a-z]:\\.*"  # where a browser printed it from
    r"|[\W\d_]*|.|[!-~]*[\d_][!-~]*",  # an accession number, or another code
    re.IGNORECASE,
)
_PLACEHOLDER_AUTHOR = re.compile(
    r"\b(?:admin(?:istrator)?|user|owner|author|unknown|anonymous|customer|microsoft office"
    r"|apache poi|edgar online|steve canny)\b"  # the last is in python-pptx's template
    r"|用户|作者|管理员|微软|\w\.(?:com|io|net|org|cn)\b",
    re.IGNORECASE,
)
_LONGEST = 300
_FRONT = 20_000  # characters in which a document would name its author


def with_properties(document: Document, *, title: str, author: str) -> Document:
    """The document with those of the file's properties that somebody meant."""
    title, author = (" ".join(value[:_LONGEST].split()) for value in (title, author))
    return document.model_copy(
        update={
            "title": "" if _PLACEHOLDER_TITLE.fullmatch(title) else title,
            "author": author if _is_a_name(author, document.text) else "",
        }
    )


def _is_a_name(author: str, text: str) -> bool:
    """One Latin word is an account or a program, unless the text has that name too."""
    if _PLACEHOLDER_AUTHOR.search(author):
        return False
    if author.isascii() and " " not in author:
        named = re.search(rf"\b{re.escape(author)}\b", text[:_FRONT])
        return author[:1].isupper() and bool(named)
    return True
