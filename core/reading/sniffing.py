"""Tells a file's format from its first bytes. Its name only settles what they leave open."""

import re

from core.reading.pdf.results import is_picture

_HTML = re.compile(
    rb"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|title|meta|script|link"
    rb"|style|div|p|h[1-6]|table|article|section|main|span|a|center|font|br)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_PAGE_TAG = re.compile(rb"<(?:html|head|body|p|div|br|title|table)[\s>/]", re.IGNORECASE)
_PDF = re.compile(rb"(?:^|[\r\n\0\xbf])\s{0,9}%PDF-\d")
_MAIL_HEADERS = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:From .*\n)?((?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+){2,}+)"
)
_PROGRAM_HEADER = re.compile(rb"^(?:MIME-Version|Message-ID|Return-Path):", re.IGNORECASE | re.M)
_MEDIA = (b"GIF8", b"\x1f\x8b", b"Rar!", b"7z\xbc", b"bplist00")
_OFFICE_XML = (
    b"<?mso-application",
    b"<office:document ",
    b"urn:schemas-microsoft-com:office:spreadsheet",
)


def is_printed(content: bytes) -> bool:
    return is_picture(content) or bool(_PDF.search(content[:1024]))


def is_unsupported(content: bytes) -> bool:
    """Of a kind that might pass for text. Office's XML files would be read as their markup."""
    head = content[:1000].lstrip(b"\xef\xbb\xbf")
    is_office = head.startswith(b"<?xml") and any(mark in head for mark in _OFFICE_XML)
    return is_office or content.startswith(_MEDIA)


def is_mime(content: bytes, suffix: str) -> bool:
    """A memo may open with From and To as well, so it takes a header that only programs write."""
    headers = _MAIL_HEADERS.match(b"\n".join(content[:200_000].splitlines()) + b"\n")
    if not headers:
        return False
    return suffix in (".eml", ".mht", ".mhtml") or bool(_PROGRAM_HEADER.search(headers[1]))


def is_html(content: bytes, suffix: str, media_type: str) -> bool:
    head = content[:65536].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if head.startswith((b"%PDF-", b"PK\x03\x04", b"\xd0\xcf")) or is_picture(content):
        return False
    if suffix in (".md", ".markdown") and "html" not in media_type:  # it may open with a tag
        return bool(re.match(rb"\s*<(?:!doctype\s+)?html", head, re.IGNORECASE))
    is_declared = "html" in media_type or suffix in (".html", ".htm")
    return bool(_HTML.match(head) or (is_declared and _PAGE_TAG.search(head)))
