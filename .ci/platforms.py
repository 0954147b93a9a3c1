"""Check this checkout on other Pythons, on the oldest libraries it declares, on Windows and on ARM.

Each platform must give the same JSON as the first one named, to within rounding. All but ARM, which is
slow under emulation, also run the tests of files, consoles, reports and the server. It needs x86-64 Linux
with micromamba and uv, and for Windows and ARM Debian's wine, wine64, qemu-user-static and libc6-arm64-cross.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

# Another processor, or another numpy, may add the same numbers in another order.
ROUNDING = 1e-9
PROJECT = Path(__file__).resolve().parents[1]
HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
BID = ("bid", HAND, "--auction", "85 pass 90", "--deals", "2000")
BURY = ("bury", HAND, "--kitty", "S:A5 H:K10 C:K3 D:106", "--deals", "2000")
TABLE_TEST = "tests/reports/test_table_files.py::test_the_workbook_holds_the_figures_as_numbers"
SERVER_TESTS = ("tests/web/test_command.py", "tests/web/test_play.py")
TESTS = (
    "tests/test_files.py",
    "tests/test_hand_file.py",
    "tests/cli/test_consoles.py",
    TABLE_TEST,
    *SERVER_TESTS,
)
TEST_TOOLS = ("pytest", "hypothesis", "httpx", "playwright")
WINDOWS_TESTS = "tests/cli/test_windows.py"


@dataclass(frozen=True)
class Platform:
    python: str = "3.11"
    conda: str = "linux-64"
    wheels: str = "x86_64-manylinux_2_28"
    runtime: tuple[str, ...] = ()
    oldest: bool = False
    questions: tuple[tuple[str, ...], ...] = (BID, BURY)
    tests: tuple[str, ...] = TESTS


PLATFORMS = {
    **{version: Platform(version) for version in ("3.11", "3.12", "3.13", "3.14")},
    "oldest": Platform(oldest=True),
    "windows": Platform(
        conda="win-64", wheels="windows", runtime=("ucrt", "vc14_runtime"), tests=(*TESTS, WINDOWS_TESTS)
    ),
    "arm": Platform(conda="linux-aarch64", wheels="aarch64-manylinux_2_28", questions=(BID,), tests=()),
}


@dataclass
class Environment:
    """A platform's Python and libraries in `folder`, which later runs reuse."""

    platform: Platform
    folder: Path

    def install(self) -> None:
        platform = self.platform
        if not (self.folder / "conda-meta").exists():
            create = ["micromamba", "create", "--yes", "--quiet", "--prefix", self.folder]
            source = ["--override-channels", "--channel", "conda-forge", "--platform", platform.conda]
            subprocess.run([*create, *source, f"python={platform.python}", *platform.runtime], check=True)
        install = ["uv", "pip", "install", "--quiet", "--only-binary", ":all:"]
        target = ["--python-version", platform.python, "--python-platform", platform.wheels]
        target += ["--target", str(self.folder / "libraries")]
        subprocess.run([*install, *target, *requirements(oldest=platform.oldest)], check=True)

    def run(self, *arguments: str) -> str:
        """Runs its Python, on pipes because Wine fails on files. A failure's output is in the exception."""
        paths = [PROJECT, PROJECT / "cli", PROJECT / "reports", PROJECT / "web", self.folder / "libraries"]
        variables = {"PYTHONPATH": os.pathsep.join(map(str, paths)), "BAOPEN_CONFIG_DIR": str(self.folder)}
        python = [self.folder / "bin/python"]
        if self.platform.conda == "linux-aarch64":
            python = ["qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu", *python]
        if self.platform.conda == "win-64":
            python = ["wine", self.folder / "python.exe"]
            variables |= {
                "PYTHONPATH": windows_paths(*paths),
                "WINEPATH": windows_paths(self.folder, self.folder / "Library/bin"),
                "WINEPREFIX": str(self.folder / "wine"),
                "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
                "WINEDEBUG": "-all",
            }
        command, environment = [*python, *arguments], os.environ | variables
        done = subprocess.run(
            command, cwd=PROJECT, env=environment, input=b"", capture_output=True, check=True
        )
        return done.stdout.decode(errors="replace")


def windows_paths(*paths: Path) -> str:
    return ";".join("Z:" + str(path).replace("/", "\\") for path in paths)


def requirements(*, oldest: bool) -> list[str]:
    """What baopen and its tests need; if `oldest`, exactly the declared lower bounds."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    needed = project["dependencies"] + [n for n in extras["dev"] if n.startswith(TEST_TOOLS)]
    return [name.replace(">=", "==") for name in needed + extras["cluster"]] if oldest else needed


def largest_gap(found: object, expected: object, place: str) -> float:
    """The most by which two JSON values differ in a fraction. Any other difference is an error."""
    if isinstance(found, float) and isinstance(expected, float):
        return abs(found - expected)
    if isinstance(found, list) and isinstance(expected, list):
        found, expected = dict(enumerate(found)), dict(enumerate(expected))
    if isinstance(found, dict) and isinstance(expected, dict) and found.keys() == expected.keys():
        return max((largest_gap(found[key], expected[key], f"{place}.{key}") for key in found), default=0)
    if found != expected:
        raise ValueError(f"{place} is {found}, not {expected}")
    return 0


def check(environment: Environment, expected: dict[tuple[str, ...], object], tests: list[str] | None) -> str:
    """What passed, in a few words. The first platform's answers become the `expected` ones."""
    environment.install()
    passed = [environment.run("--version").strip()]
    for question in environment.platform.questions:
        answer = json.loads(environment.run("-m", "baopen_cli", *question, "--format", "json"))
        gap = largest_gap(answer, expected.setdefault(question, answer), question[0])
        if gap > ROUNDING:
            raise ValueError(f"a figure of {question[0]} is off by {gap}")
        passed.append(f"{question[0]} within {gap:.0e}" if gap else f"{question[0]} the same")
    if environment.platform.tests:
        pytest = ("-m", "pytest", "-q", "-p", "no:cacheprovider")
        passed.append(environment.run(*pytest, *tests or environment.platform.tests).splitlines()[-1])
    return "; ".join(passed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the environments are kept")
    parser.add_argument("names", nargs="*", metavar="platform", help=f"by default {' '.join(PLATFORMS)}")
    parser.add_argument("--tests", nargs="+", metavar="PATH", help="run these tests instead")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PLATFORMS):
        parser.error(f"no such platform: {', '.join(sorted(unknown))}")
    expected: dict[tuple[str, ...], object] = {}
    failures = 0
    for name in options.names or PLATFORMS:
        start = time.monotonic()
        try:
            report = check(
                Environment(PLATFORMS[name], options.folder.resolve() / name), expected, options.tests
            )
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            failures += 1
            output = b"".join(getattr(error, stream, None) or b"" for stream in ("stdout", "stderr"))
            report = f"FAILED: {error}\n{output.decode(errors='replace')}"
        print(f"{name} ({time.monotonic() - start:.0f} s): {report}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
