"""A stateful, non-visual web runtime for AI agents.

>>> with Client() as browser:
...     browser.navigate("https://example.com")
...     print(browser.read())
"""

from importlib.metadata import PackageNotFoundError, version

from ._async_client import AsyncClient
from ._client import Client, navigate
from ._launch import find_binary
from ._pool import AsyncPool
from ._protocol import UnbrowserError
from .smart import SmartClient

try:
    __version__ = version("unbrowser-rs")
except PackageNotFoundError:  # imported from a checkout
    __version__ = "0+unknown"

__all__ = [
    "AsyncClient",
    "AsyncPool",
    "Client",
    "SmartClient",
    "UnbrowserError",
    "__version__",
    "find_binary",
    "navigate",
]
