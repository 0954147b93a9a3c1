"""The entry point: settles the language, runs a command, and turns every ending into an exit status."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from baopen.errors import BaopenError, InputError
from baopen.messages import Message, message
from baopen_cli import language
from baopen_cli.process import Status, leave_at_once, prepared

# From `kill` or a shutdown, from closing the terminal, and from Ctrl-Break on Windows.
ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
GC_THRESHOLD = 200_000  # Imports make many objects and no garbage, so collecting often wastes time.


class Terminated(BaseException):
    """Unwinds the main thread after one of ENDING_SIGNALS, so that unfinished files are cleaned up."""


def main() -> NoReturn:
    gc.set_threshold(GC_THRESHOLD)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would only compete with the playouts.
    sys.stdout, sys.stderr = prepared(sys.stdout), prepared(sys.stderr)
    # A signal that is already ignored, as under nohup, stays ignored.
    caught = [number for number in ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]

    def handle_with(handler: Callable[[int, object], None] | signal.Handlers) -> None:
        for number in caught:
            signal.signal(number, handler)

    def unwind(number: int, _frame: object) -> NoReturn:
        handle_with(lambda *_: None)  # `timeout` signals twice; the second must not stop the cleanup.
        raise Terminated(number)

    status: int = Status.FAILURE
    try:
        handle_with(unwind)
        status = run(sys.argv[1:])
        sys.stdout.flush()
        sys.stderr.flush()
        handle_with(signal.SIG_DFL)
    except Terminated as ending:
        leave_at_once(Status.FAILURE, by_signal=ending.args[0])
    except KeyboardInterrupt:
        status = Status.INTERRUPTED  # A second Ctrl-C came while the first was being reported.
    except OSError:
        # A normal exit would try to flush the unwritten output again, and print a traceback.
        leave_at_once(status)
    if status == Status.INTERRUPTED:
        # A thread that is still compiling cannot be stopped, and a normal exit would wait for it.
        leave_at_once(status)
    gc.freeze()  # This skips the garbage collections at exit.
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Runs a command line, without the program's name, and returns its exit status."""
    language.use(language.choose(arguments))
    try:
        from baopen.files.reading import use_language
        from baopen_cli.command import dispatch

        use_language(language.current())
        status = dispatch(list(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _report(message("cli.interrupted"), Status.INTERRUPTED)
    except InputError as error:
        return _report(error.message, Status.BAD_INPUT)
    except BaopenError as error:
        return _report(error.message, Status.FAILURE)
    except OSError as error:
        if error.errno in CLOSED_PIPE:  # The reader, such as `head`, has all that it wants.
            return Status.FAILURE
        if error.errno == errno.ENOMEM:
            return _report(message("cli.out_of_memory"), Status.FAILURE)
        from baopen.files.reading import reason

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
