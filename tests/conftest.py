"""Keeps tests away from the user's own settings and deals. The compile cache, slow to fill, stays shared."""

from collections.abc import Iterator

import pytest

USER_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "COLUMNS", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE")


@pytest.fixture(scope="session", autouse=True)
def _without_user_settings(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in USER_VARIABLES:
            patch.delenv(name, raising=False)
        patch.setenv("LANG", "C.UTF-8")
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("BAOPEN_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield
