"""Where the user's deals are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Returns $BAOPEN_DATA_DIR, or else the usual folder for data. It may not exist yet."""
    return Path(os.environ.get("BAOPEN_DATA_DIR") or user_data_path("baopen", appauthor=False))
