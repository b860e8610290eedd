"""The blocking client: one child process, one call at a time."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from subprocess import PIPE, Popen
from typing import Any, TypeVar

from ._launch import Setting, StrPath, check_started, command
from ._protocol import Conversation, UnbrowserError, results_page
from ._tools import Tools
from .results import Nav

_Self = TypeVar("_Self", bound="Client")


class Client(Tools):
    """A session: cookies, storage, history and one page. Threads may share it; their calls take turns.

    `settings` are the executable's options, such as `state="login.json"` or `timeout_ms=5000`.
    `shim_mode` is accepted for programs written for unbrowser 0.0.21, and ignored.
    """

    def __init__(
        self, binary: StrPath | None = None, shim_mode: str | None = None, **settings: Setting
    ) -> None:
        arguments, environment = command(binary, settings)
        try:
            # In a session of its own, the child survives a Ctrl-C that the program handles between calls.
            child = Popen(
                arguments, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except OSError as error:
            raise UnbrowserError(f"cannot run {arguments[0]}: {error}") from error
        assert child.stdin and child.stdout and child.stderr
        self.pid = child.pid
        self._requests, self._replies = child.stdin, child.stdout
        self._conversation, self._turn = Conversation(), threading.Lock()
        self._stop = weakref.finalize(self, _stop, child, os.getpid())
        try:
            with child.stderr as log:
                check_started(log.readline())
        except BaseException:
            self._stop()
            raise

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the child. It also ends when the client is collected, and with the interpreter."""
        self._conversation.end("the client is closed")
        self._stop()

    def call(self, method: str, /, **params: Any) -> Any:
        """Calls any tool. An interrupted call ends the session, since its effect is unknown."""
        with self._turn:
            request = self._conversation.request(method, params)
            try:
                result = self._conversation.result(self._exchange(request))
            finally:
                if self._conversation.ended:
                    self._stop()
            self._conversation.follow(method, result)
            return result

    def _exchange(self, request: bytes) -> bytes:
        try:
            self._requests.write(request)
            self._requests.flush()
            return self._replies.readline()
        except BaseException as error:
            # A signal handler may raise an OSError too, such as TimeoutError; that is the caller's.
            if isinstance(error, BrokenPipeError) or self._conversation.ended:
                return b""
            self._conversation.end("an earlier call was interrupted, which ended the session")
            raise

    def make_absolute_url(self, href: str) -> str:
        """Resolves `href` against the URL of the current page."""
        return self._conversation.absolute_url(href)

    def search(self, query: str, engine: str = "ddg") -> Nav:
        """Opens the results page of `ddg`, `bing` or `brave`. `web_search` gives a list of results."""
        return self.navigate(results_page(query, engine))


def _stop(child: Popen[bytes], owner: int) -> None:
    """State is saved before each reply, so a kill loses nothing. A fork leaves its parent's child alone."""
    if os.getpid() != owner:
        return
    child.kill()
    child.wait()
    for pipe in filter(None, (child.stdin, child.stdout)):
        with contextlib.suppress(OSError):
            pipe.close()


def navigate(url: str, exec_scripts: bool = False, shim_mode: str | None = None) -> Nav:
    """Loads one page in a session of its own."""
    with Client() as client:
        return client.navigate(url, exec_scripts)
