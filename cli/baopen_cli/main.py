"""The entry point: settles the language, runs a command, and turns every ending into an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from baopen.errors import BaopenError, InputError
from baopen.messages import Message, message
from baopen_cli import language
from baopen_cli.status import Status


def main() -> NoReturn:
    # A stream that the shell has closed is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status: int = Status.FAILURE
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
        sys.stderr.flush()
    except KeyboardInterrupt:
        status = Status.INTERRUPTED  # Once more, while the first was being reported.
    except OSError:
        # What could not be written would fail once more, noisily, as the interpreter shuts down.
        os._exit(status)
    if status == Status.INTERRUPTED:
        # A thread that is still compiling cannot be stopped, and a normal exit would wait for it.
        os._exit(status)
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Runs a command line, without the program's name, and returns its exit status."""
    language.use(language.choose(arguments))
    try:
        from baopen_cli.root import dispatch

        status = dispatch(list(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _report(message("cli.interrupted"), Status.INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        return Status.FAILURE
    except InputError as error:
        return _report(error.message, Status.BAD_INPUT)
    except BaopenError as error:
        return _report(error.message, Status.FAILURE)
    except OSError as error:
        from baopen.files.reasons import reason

        return _report(message("cli.system_error", reason=reason(error)), Status.FAILURE)
    except MemoryError:
        return _report(message("cli.out_of_memory"), Status.FAILURE)
    except Exception as error:
        if os.environ.get("BAOPEN_DEBUG"):
            raise
        return _report(message("cli.internal_error", reason=repr(error)), Status.FAILURE)
    return status


def _report(problem: Message, status: Status) -> Status:
    from baopen_cli.screen import complain

    complain(problem)
    return status
