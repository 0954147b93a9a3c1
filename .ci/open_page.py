"""Starts the `baopen` that is named with `serve`, and checks that its page opens."""

import json
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

command = [sys.argv[1], "serve", "--port", "0", "--no-open"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        fetch = build_opener(ProxyHandler({})).open
        assert b"start.js" in fetch(address).read()
        assert b".card" in fetch(f"{address}reports.css").read()
        assert json.load(fetch(f"{address}api/setup"))["texts"]
    finally:
        server.terminate()
