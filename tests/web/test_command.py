"""`baopen serve` itself."""

import re
import signal
import subprocess
import sys
import threading

import pytest

from baopen_web.server import listening
from tests.cli.running import PATIENCE_SECONDS, baopen, hear_signals
from tests.web.serving import PHONE_ADDRESS, Client, serving_process, stopping_at_once


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_it_serves_in_the_chosen_language_until_ctrl_c():
    with serving_process("--lang", "zh", stderr=subprocess.PIPE, preexec_fn=hear_signals) as (
        process,
        address,
    ):
        with Client(address) as client:
            assert client.ask("setup")["lang"] == "zh"
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=PATIENCE_SECONDS)[1]


def test_it_listens_on_loopback_only():
    with listening.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_busy_port_gets_a_message():
    with listening.listen(0) as listener:
        finished = baopen("serve", "--no-open", "--port", listener.getsockname()[1])
    assert finished.status == 2
    assert "--port 0" in " ".join(finished.err.split())


def test_it_opens_the_address_that_it_prints():
    opened = threading.Event()
    with stopping_at_once() as browser:
        browser.side_effect = lambda _: opened.set()
        first_line = baopen("serve", "--port", 0).lines[0]
        assert opened.wait(PATIENCE_SECONDS)
    assert first_line.endswith(browser.call_args.args[0])


def test_lan_prints_a_code_and_a_new_key_each_time():
    with stopping_at_once():
        outputs = [baopen("serve", "--lan", "--no-open", "--port", 0).out for _ in range(2)]
    keys = {re.search(rf"http://{PHONE_ADDRESS}:\d+/\?key=(\S{{22}})\n", output)[1] for output in outputs}
    assert len(keys) == 2
    assert "█" in outputs[0]
