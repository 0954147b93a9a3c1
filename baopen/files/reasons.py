"""The operating system's refusals, in the user's language."""

import errno

from baopen.messages import Message, message
from baopen.quoting import printable

_KEYS = {
    errno.ENOENT: "files.missing",
    errno.ENOTDIR: "files.not_folder",
    errno.EEXIST: "files.not_folder",
    errno.EISDIR: "files.is_folder",
    errno.EACCES: "files.denied",
    errno.EPERM: "files.denied",
    errno.EROFS: "files.denied",
    errno.ENOSPC: "files.disk_full",
    errno.EDQUOT: "files.disk_full",
    errno.EBUSY: "files.in_use",
    errno.ENAMETOOLONG: "files.bad_name",
}
# Python folds these into EACCES, EINVAL and ENOENT, which say less.
_WINDOWS_KEYS = {32: "files.in_use", 33: "files.in_use", 123: "files.bad_name", 206: "files.bad_name"}


def reason(error: OSError) -> Message | str:
    number = errno.ENOENT if isinstance(error, FileNotFoundError) else error.errno
    key = _WINDOWS_KEYS.get(getattr(error, "winerror", 0)) or _KEYS.get(number or 0)
    return message(key) if key else error.strerror or printable(str(error)) or type(error).__name__
