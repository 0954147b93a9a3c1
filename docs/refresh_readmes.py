"""Rerun the command of each `console` block in the READMEs, and put the start of its real output beneath it.

python docs/refresh_readmes.py
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```console\n\$ baopen (.*)\n(?s:.*?)^```", re.MULTILINE)
PARAGRAPHS = 2  # the answer and its remarks, without the tables


def rerun(block: re.Match[str]) -> str:
    # An empty rules file keeps the user's own rules out of the output.
    command = [
        sys.executable,
        "-m",
        "baopen_cli",
        "--lang",
        "en",
        *shlex.split(block[1]),
        "--rules",
        os.devnull,
    ]
    output = subprocess.check_output(
        command, env=os.environ | {"PYTHONIOENCODING": "utf-8"}, encoding="utf-8"
    )
    answer = "\n\n".join(output.split("\n\n")[:PARAGRAPHS])
    return f"```console\n$ baopen {block[1]}\n{answer}\n...\n```"


if __name__ == "__main__":
    for readme in Path(__file__).parents[1].glob("README*.md"):
        readme.write_text(
            BLOCK.sub(rerun, readme.read_text(encoding="utf-8")), encoding="utf-8", newline="\n"
        )
