"""These tests run only in Python for Windows. Elsewhere, tests/test_wine.py runs them in Wine."""

import sys

from tests.bridge.conftest import guard  # noqa: F401
from tests.cli.conftest import fireteam  # noqa: F401

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]
