"""`baopen serve` itself."""

import re
import signal
import subprocess
import sys
import threading
from unittest.mock import patch

import ifaddr
import pytest

from baopen_web.server import listening
from baopen_web.server.listening import lan_addresses
from tests.cli.running import PATIENCE_SECONDS, baopen, hear_signals
from tests.web.serving import PHONE_ADDRESS, Client, serving, serving_process, stopping_at_once


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_it_serves_in_the_chosen_language_until_ctrl_c():
    with serving_process("--lang", "zh", stderr=subprocess.PIPE, preexec_fn=hear_signals) as (
        process,
        address,
    ):
        with Client(address) as client:
            assert client.ask("setup")["lang"] == "zh"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE_SECONDS)[1] == ""
        assert process.returncode == 0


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
    assert ("█" in outputs[0]) == (sys.platform != "win32")  # Its consoles may draw them twice as wide.


def test_a_console_under_code_page_936_gets_no_block_characters():
    with stopping_at_once():
        output = baopen("serve", "--lan", "--no-open", "--port", 0, encoding="gbk")
    assert not set(output.out) & set("█▀▄")
    assert PHONE_ADDRESS in output.out
    assert "firewall" in output.out


def test_the_likeliest_address_comes_first(monkeypatch):
    adapters = {
        "VMware Virtual Ethernet Adapter for VMnet8": "192.168.80.1",
        "docker0": "172.17.0.1",
        "Local Area Connection* 2": "192.168.137.1",
        "lo": "127.0.0.1",
        "Ethernet": "169.254.3.4",
        "WLAN": "10.0.4.17",
    }
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert lan_addresses() == ["10.0.4.17", "192.168.137.1", "192.168.80.1", "172.17.0.1"]


def test_a_second_server_on_a_folder_is_refused_until_the_first_is_gone(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path))
    with stopping_at_once():
        with serving_process():
            second = baopen("serve", "--no-open", "--port", 0)
        third = baopen("serve", "--no-open", "--port", 0)
    assert (second.status, third.status) == (2, 0)
    assert "Another baopen serve" in second.err


@pytest.mark.parametrize(
    ("command", "browsers", "lang"),
    [
        ("serve", "zh-CN,en;q=0.8", "zh"),
        ("serve", "fr,zh-TW;q=0.8", "zh-TW"),
        ("serve", "fr", "en"),
        ("serve --lang en", "zh-CN", "en"),
        ("--lang zh serve", "en", "zh"),
    ],
)
def test_the_first_language_is_the_browsers_unless_one_is_given(tmp_path, command, browsers, lang):
    with stopping_at_once(), patch.object(listening, "serving", wraps=listening.serving) as started:
        baopen(*command.split(), "--no-open", "--port", 0)
    site = started.call_args.args[0]
    with (
        serving(tmp_path, lang=site.lang, lang_was_given=site.lang_was_given) as address,
        Client(address) as client,
    ):
        assert client.get("/api/setup", headers={"accept-language": browsers}).json()["lang"] == lang


def test_it_runs_on_the_selector_loop_whatever_the_systems_default(tmp_path, monkeypatch):
    monkeypatch.setattr("asyncio.events.new_event_loop", lambda: pytest.fail("the default loop"))
    with serving(tmp_path) as address, Client(address) as client:
        assert client.ask("status") == {"wait": ""}
