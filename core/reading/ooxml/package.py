"""The parts of a zipped document, and the relationships between those of Office Open XML."""

import posixpath
import zipfile
from collections.abc import Mapping
from functools import cached_property
from io import BytesIO
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from core.reading.archives import expands_too_far
from core.reading.files import damaged

Element: TypeAlias = etree._Element

_PROPERTIES = ("docProps/core.xml", "meta.xml")
_MOST_TAGS = 8_000_000  # in a part that is held as a tree, which takes about 1 GB


class Relation(NamedTuple):
    kind: str  # the last word of its type, such as "styles"
    target: str  # a part's name, or an address


class Package:
    def __init__(self, content: bytes) -> None:
        self.archive = zipfile.ZipFile(BytesIO(content))
        # Names ignore case, and some writers use backslashes.
        self._names = {name.replace("\\", "/").lower(): name for name in self.archive.namelist()}
        self._relations: dict[str, dict[str, Relation]] = {}

    @property
    def main(self) -> str:
        """The document, workbook or presentation; "" for any other kind of ZIP file."""
        return next(iter(self.related("", "officeDocument")), "")

    @cached_property
    def kind(self) -> str:
        """The main part's root, where that is XML: document, workbook or presentation."""
        if not self.main.endswith(".xml"):
            return ""
        with self.open(self.main) as file:
            _, root = next(etree.iterparse(file, events=["start"], resolve_entities=False))
        return etree.QName(root).localname

    @cached_property
    def media_type(self) -> str:
        """What an OpenDocument or EPUB file says that it is."""
        return self.read("mimetype").strip().decode("latin-1") if self.entry("mimetype") else ""

    def entry(self, part: str) -> str | None:
        return self._names.get(part.lower())

    def open(self, part: str) -> IO[bytes]:
        if entry := self.entry(part):
            return self.archive.open(entry)
        raise damaged()

    def read(self, part: str) -> bytes:
        with self.open(part) as file:
            return file.read()

    def tree(self, part: str) -> Element:
        """The part as it is written."""
        xml = self.read(part)
        if xml.count(b"<") > _MOST_TAGS:
            raise expands_too_far()
        try:
            return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise damaged() from error

    def xml(self, part: str) -> Element:
        """The part with bare tags, since the strict and usual formats differ only in namespaces.

        Of content that is stored twice, for newer and older programs, the first copy is kept.
        """
        root = self.tree(part)
        etree.strip_elements(root, etree.Comment, etree.PI, etree.Entity, with_tail=False)
        for element in root.iter():
            element.tag = str(element.tag).rpartition("}")[2]
        for copies in list(root.iter("AlternateContent")):
            del copies[1:]
        etree.strip_tags(root, "AlternateContent", "Choice", "Fallback")
        return root

    def with_parts(self, changed: Mapping[str, Element]) -> bytes:
        """A copy of the file, in which every other part is as it was."""
        trees = {self.entry(part): tree for part, tree in changed.items()}
        file = BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for entry in self.archive.infolist():
                if (tree := trees.get(entry.filename)) is None:
                    content = self.archive.read(entry)
                else:
                    content = etree.tostring(tree, xml_declaration=True, encoding="UTF-8")
                copy.writestr(entry.filename, content, entry.compress_type)
        return file.getvalue()

    def properties(self) -> dict[str, str]:
        """The title and author. Each is empty where the file does not state it."""
        part = next(filter(self.entry, _PROPERTIES), None)
        root = self.xml(part) if part else etree.Element("none")
        author = root.findtext(".//initial-creator") or root.findtext(".//creator", "")
        return {"title": root.findtext(".//title", ""), "author": author}

    def related_xml(self, part: str, kind: str) -> Element:
        """The first part of this kind that `part` refers to, or else an empty element."""
        targets = self.related(part, kind)
        return self.xml(targets[0]) if targets else etree.Element(kind)

    def related(self, part: str, kind: str) -> list[str]:
        relations = self.relations(part).values()
        return [one.target for one in relations if one.kind == kind and self.entry(one.target)]

    def target(self, part: str, element: Element, name: str = "id") -> str:
        """What the element refers to with an attribute such as r:id, or ""."""
        ids = (value for key, value in element.items() if key.endswith(f"relationships}}{name}"))
        relation = self.relations(part).get(next(ids, ""))
        return relation.target if relation else ""

    def relations(self, part: str) -> dict[str, Relation]:
        if part not in self._relations:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            entries = self.xml(listing) if self.entry(listing) else ()
            self._relations[part] = {one.get("Id", ""): _relation(one, folder) for one in entries}
        return self._relations[part]


def _relation(entry: Element, folder: str) -> Relation:
    target = entry.get("Target", "")
    if entry.get("TargetMode") != "External":
        target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
    return Relation(entry.get("Type", "").rpartition("/")[2], target)


def attribute(element: Element | None, name: str = "val") -> str | None:
    """An attribute's value, in whichever namespace."""
    pairs = element.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)


def integer(element: Element | None, name: str = "val", default: int = 0) -> int:
    try:
        return int(attribute(element, name) or default)
    except ValueError:
        return default


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def worksheets(package: Package) -> list[tuple[Element, str]]:
    """Each sheet's entry in the workbook, with its part."""
    entries = package.xml(package.main).iterfind("sheets/sheet")
    return [(entry, package.target(package.main, entry)) for entry in entries]
