"""Arrays and a JSON header in one .npz file, with no pickle."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.errors import InputError
from baopen.files.archives import check_archive
from baopen.files.reading import Source, read_bytes, source_name
from baopen.files.writing import writing
from baopen.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from baopen.quoting import quoted

Header = dict[str, Any]


def write_archive(path: Source, header: Header, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Equal contents give equal bytes, as the members carry no date."""
    with writing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo("header.json"), json.dumps(header, indent=1))
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue())


@contextmanager
def read_archive(
    path: Source, format_name: str, *older: str, most_bytes: int | None = None, is_shipped: bool = False
) -> Iterator[tuple[Header, Mapping[str, NDArray[Any]]]]:
    """Gives the header and the arrays. Whatever the block then finds missing or misshapen is damage too."""
    data, name = read_bytes(path, most_bytes or MAX_FILE_BYTES), source_name(path)
    damaged = InputError("players.damaged", file=name, format=format_name)
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise damaged
    if not is_shipped:  # The check unpacks it all, which every command would wait for.
        check_archive(data, name, most_bytes or MAX_UNPACKED_BYTES)
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            header = json.loads(archive["header.json"])
            if header["format"] not in (format_name, *older):
                found = quoted(header["format"])
                raise InputError("players.unknown_format", file=name, found=found, format=format_name)
            yield header, archive
    except InputError:
        raise
    except (LookupError, ValueError, TypeError, AttributeError, EOFError, MemoryError, RecursionError):
        raise damaged from None
