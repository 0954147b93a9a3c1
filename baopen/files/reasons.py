"""The operating system's refusals, in the user's language."""

import errno

from baopen.messages import Message, message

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
}


def reason(error: OSError) -> Message | str:
    key = _KEYS.get(error.errno or errno.ENOENT)
    return message(key) if key else error.strerror or type(error).__name__
