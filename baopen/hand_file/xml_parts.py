"""The XML parts of an .xlsx file, read an element at a time and without regard to namespaces."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import ZipFile

_PIECE = 1 << 16
_DEEPEST = 100
_MOST_IN_ELEMENT = 100_000  # a full row of a sheet has 16,384 cells of a few elements each


class XmlParts:
    """The parts of a workbook. Strict Open XML differs only in namespaces, so it reads alike."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {member.filename.replace("\\", "/").lower(): member for member in archive.infolist()}

    def elements(self, part: str, *tags: str) -> Iterator[Element]:
        """Yields each element with one of these tags, whole. Everything else is passed over."""
        collector, parser = _ElementCollector(tags), expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = collector.start, collector.end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = collector.text, _refuse_doctype
        with self._archive.open(self._members[part.lower()]) as stream:
            while piece := stream.read(_PIECE):
                parser.Parse(piece)
                yield from collector.take()
        parser.Parse(b"", True)
        yield from collector.take()

    def links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """Yields the id, kind and path of each part that `part` refers to; "" is the file itself."""
        folder, name = posixpath.split(part)
        for link in self.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
            path = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
            path = posixpath.normpath(path).lstrip("/")
            if path.lower() in self._members:
                yield link.get("Id", ""), posixpath.basename(link.get("Type", "")), path


class _ElementCollector:
    def __init__(self, tags: tuple[str, ...]) -> None:
        self._tags = tags
        self._whole: list[Element] = []
        self._builder: TreeBuilder | None = None
        self._depth = self._wanted_depth = self._size = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._depth += 1
        if not self._builder and tag in self._tags:
            self._builder, self._wanted_depth, self._size = TreeBuilder(), self._depth, 0
        if self._builder:
            self._builder.start(tag, attributes)
            self._size += 1
        if self._depth > _DEEPEST or self._size > _MOST_IN_ELEMENT:
            raise ValueError("no spreadsheet writes an element so deep or so large")

    def text(self, data: str) -> None:
        if self._builder:
            self._builder.data(data)

    def end(self, name: str) -> None:
        if self._builder:
            element = self._builder.end(name.rpartition(":")[2])
            if self._depth == self._wanted_depth:
                self._whole.append(element)
                self._builder = None
        self._depth -= 1

    def take(self) -> list[Element]:
        whole, self._whole = self._whole, []
        return whole


def _refuse_doctype(*_: object) -> None:
    raise ValueError("a document type can define entities that expand without bound")
