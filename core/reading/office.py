"""Word, Excel and PowerPoint files, and their OpenDocument and older kin."""

import struct
from io import BytesIO

from lxml.etree import XMLSyntaxError
from olefile import OleFileIO

from core.reading.archives import check_archive, is_archive, is_zip
from core.reading.epub import is_epub, read_epub
from core.reading.files import damaged
from core.reading.legacy.converter import read_converted
from core.reading.legacy.doc import WORD_STREAM, prepare_doc
from core.reading.legacy.ppt import POWERPOINT_STREAM, read_ppt
from core.reading.legacy.prepared import unprepared
from core.reading.legacy.rtf import prepare_rtf
from core.reading.legacy.xls import EXCEL_STREAMS, read_xls
from core.reading.odf.documents import is_opendocument, read_opendocument
from core.reading.ooxml.docx import read_docx
from core.reading.ooxml.package import Package
from core.reading.ooxml.pptx import read_pptx
from core.reading.ooxml.xlsx import read_xlsx
from core.reading.parts import with_garbled_named
from core.reading.properties import with_properties
from core.settings.general import Limits
from core.types import Document

# What a number, an offset or a reference raises when it is not what the format says.
_MALFORMED = (XMLSyntaxError, ValueError, LookupError, OverflowError, OSError, struct.error)


def read_office(content: bytes, limits: Limits) -> Document:
    check_archive(content, limits)
    try:
        if is_zip(content):
            document = _read_zip(Package(content), content, limits)
        elif is_archive(content):
            document = _read_binary(content, limits)
        else:
            document = read_converted(prepare_rtf(content))
    except (*_MALFORMED, RecursionError) as error:
        raise damaged() from error
    return with_garbled_named(document)


def _read_zip(package: Package, content: bytes, limits: Limits) -> Document:
    if is_epub(package):
        return read_epub(package)
    return with_properties(_read_package(package, content, limits), **package.properties())


def _read_package(package: Package, content: bytes, limits: Limits) -> Document:
    match package.kind:
        case "document":
            return read_docx(package)
        case "workbook":
            return read_xlsx(package, limits)
        case "presentation":
            return read_pptx(package)
    if is_opendocument(package):
        return read_opendocument(package, limits)
    return read_converted(unprepared(content))


def _read_binary(content: bytes, limits: Limits) -> Document:
    file = OleFileIO(BytesIO(content))
    if any(map(file.exists, EXCEL_STREAMS)):
        return read_xls(file, limits)
    if file.exists(POWERPOINT_STREAM):
        return read_ppt(file)
    return read_converted(prepare_doc(content) if file.exists(WORD_STREAM) else unprepared(content))
