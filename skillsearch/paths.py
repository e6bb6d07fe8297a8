"""Where the user's data and the package's own files are."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder of the store, the indexes and the caches."""
    chosen = os.environ.get("SKILLSEARCH_HOME")
    return Path(chosen).expanduser().absolute() if chosen else _default_home()


def shipped(folder: str) -> Path:
    """`indexes` or `migrations`: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def _default_home() -> Path:
    return platformdirs.user_data_path("skillsearch", appauthor=False)
