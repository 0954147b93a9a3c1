"""A guard for zip files (workbooks, weights), which can be tiny and unpack to any size."""

import errno
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from baopen.errors import InputError
from baopen.limits import MAX_ARCHIVE_MEMBERS, MAX_UNPACKED_BYTES, MEGABYTE
from baopen.messages import Message

_PIECE = MEGABYTE


def check_archive(data: bytes | IO[bytes], name: Message | str, limit: int = MAX_UNPACKED_BYTES) -> None:
    """Refuses `data` unless it is a sound zip file that unpacks to at most `limit` bytes."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    with reporting_damage(name), zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        if len(members) > MAX_ARCHIVE_MEMBERS or sum(member.file_size for member in members) > limit:
            raise InputError("files.unpacks_too_large", file=name, limit=limit // MEGABYTE)
        for member in members:
            _verify(archive, member)


@contextmanager
def reporting_damage(name: Message | str) -> Iterator[None]:
    """Reports as damage any of the dozen errors that zipfile, zlib, struct, expat or a codec raise."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # the machine's trouble, as running out of memory is
        raise InputError("files.damaged", file=name) from None


def _verify(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Reads a member in pieces, so that one which understates its size fails its checksum cheaply."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # the other methods cannot be unpacked a bounded piece at a time
    with archive.open(member) as stream:
        while stream.read(_PIECE):
            pass
