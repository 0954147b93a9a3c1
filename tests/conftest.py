"""Keeps tests away from the user's own settings and deals. The compile cache, slow to fill, stays shared."""

from collections.abc import Iterator
from pathlib import Path

import pytest

USER_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "COLUMNS", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--site", action="store_true", help="test the static site, and the page on it")


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The site's tests build it, which takes npm and a linker. The page's own run either way."""
    name = collection_path.name
    if not name.startswith("test_"):
        return None
    is_for_the_site = name.startswith("test_site")
    is_for_both = name.startswith("test_page") and name != "test_page_connection.py"
    return None if is_for_both or is_for_the_site == config.getoption("site") else True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """A test that drives a browser, or asks hundreds of questions, is slow."""
    for item in items:
        if {"browser", "advised"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _without_user_settings(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in USER_VARIABLES:
            patch.delenv(name, raising=False)
        patch.setenv("LANG", "C.UTF-8")
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("BAOPEN_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield
