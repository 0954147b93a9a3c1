"""Reading users' files within the limits, and writing files whole or not at all."""

from baopen.files.archives import check_archive
from baopen.files.decoding import decode
from baopen.files.drafts import discard
from baopen.files.reading import STDIN, Source, read_bytes, read_text, source_name
from baopen.files.writing import (
    check_destination,
    check_folder,
    write_bytes,
    write_text,
    write_together,
    writing,
    writing_text,
)

__all__ = [
    "STDIN",
    "Source",
    "check_archive",
    "check_destination",
    "check_folder",
    "decode",
    "discard",
    "read_bytes",
    "read_text",
    "source_name",
    "write_bytes",
    "write_text",
    "write_together",
    "writing",
    "writing_text",
]
