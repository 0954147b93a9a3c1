"""`baopen serve`: the web page, served from this computer."""

import secrets
import sys
import threading
import webbrowser

import click
from click.core import ParameterSource

from baopen.data_folder import data_folder
from baopen.quoting import printable
from baopen.simulation.runner import Runner
from baopen_cli import language
from baopen_cli.language import say
from baopen_cli.options import Options, command, count, option
from baopen_cli.process import Status, leave_at_once
from baopen_cli.screen import is_utf8, out
from baopen_cli.simulator import POLL_SECONDS

USUAL_PORT = 8585
HIGHEST_PORT = 65_535
KEY_BYTES = 16


@command("rules", "rule", "threads", deals="web.option_deals")
@option("--port", "N", "web.option_port", count(0, HIGHEST_PORT), default=USUAL_PORT)
@option("--lan", None, "web.option_lan")
@option("--no-open", None, "web.option_no_open")
def serve(options: Options, port: int, lan: bool, no_open: bool) -> None:
    from baopen.store.folder import Store
    from baopen_web.server.listening import LOOPBACK, claim, lan_addresses, listen, serving
    from baopen_web.site import Site

    rules, folder = options.load_rules(), data_folder().expanduser()
    key, hosts = (secrets.token_urlsafe(KEY_BYTES), lan_addresses()) if lan else (None, [])
    with claim(folder), listen(port, lan=lan) as listener, Runner(options.threads) as runner:
        rest = f":{listener.getsockname()[1]}/" + (f"?key={key}" if key else "")
        address, *for_phones = (f"http://{host}{rest}" for host in (LOOPBACK, *hosts))
        site = Site(
            Store(folder),
            runner,
            lang=language.current(),
            lang_was_given=_lang_was_given(),
            rules=rules,
            deals=options.deals,
            key=key,
            phone_addresses=for_phones,
        )
        try:
            with serving(site, listener) as server:
                out().line(say("web.serving", address=address), bold=True)
                if for_phones:
                    _invite(for_phones)
                out().paragraph(say("web.kept_in", folder=printable(str(folder))))
                site.warm_up.start(runner)
                if not no_open:
                    # Some browsers return only when they are closed.
                    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
                while server.is_alive():
                    server.join(POLL_SECONDS)
        except KeyboardInterrupt:
            # Ctrl-C is the normal way to stop. Every move is on disk, and a compiling thread may take long.
            leave_at_once(Status.SUCCESS)


def _lang_was_given() -> bool:
    """Looks for `--lang` both before and after the command's name."""
    context = click.get_current_context()
    sources = (each.get_parameter_source("lang") for each in (context, context.find_root()))
    return ParameterSource.COMMANDLINE in sources


def _invite(addresses: list[str]) -> None:
    import segno

    screen, code = out(), segno.make_qr(addresses[0])
    screen.paragraph(say("web.scan"))
    # Block characters are twice as wide under a Chinese code page, even where Python writes UTF-8 to it.
    if is_utf8(screen.encoding) and sys.platform != "win32":
        code.terminal(screen.stream, compact=True)
    elif screen.styled:  # This larger form is of coloured spaces, and fits 80 columns with a narrow border.
        code.terminal(screen.stream, border=2)
    for address in addresses:
        screen.line(address)
    screen.paragraph(say("web.firewall"))
