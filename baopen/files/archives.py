"""A guard for zip files (workbooks, weights), which can be tiny and unpack to any size."""

import io
import zipfile

from baopen.errors import InputError
from baopen.limits import MAX_ARCHIVE_MEMBERS, MAX_UNPACKED_BYTES, MEGABYTE
from baopen.messages import Message

_PIECE = MEGABYTE


def check_archive(data: bytes, name: Message | str, limit: int = MAX_UNPACKED_BYTES) -> None:
    """Refuse `data` unless it is a sound zip file that unpacks to at most `limit` bytes."""
    too_large = InputError("files.unpacks_too_large", file=name, limit=limit // MEGABYTE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            fits = len(members) <= MAX_ARCHIVE_MEMBERS and sum(m.file_size for m in members) <= limit
            if fits:
                for member in members:
                    _verify(archive, member)
    except Exception:  # damage surfaces as any of a dozen types, from zipfile, zlib, struct or a codec
        raise InputError("files.damaged", file=name) from None
    if not fits:
        raise too_large


def _verify(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Read a member in pieces, so that one which understates its size fails its checksum cheaply."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # the other methods cannot be unpacked a bounded piece at a time
    with archive.open(member) as stream:
        while stream.read(_PIECE):
            pass
