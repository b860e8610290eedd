"""The asyncio client: one child process, one call at a time."""

from __future__ import annotations

import asyncio
import contextlib
import sys
from asyncio.subprocess import PIPE, Process
from typing import Any

from ._async_tools import AsyncTools
from ._launch import Setting, StrPath, check_started, command
from ._protocol import Conversation, UnbrowserError, results_page
from .results import Nav


class AsyncClient(AsyncTools):
    """`Client` for asyncio. Tasks that share one share its page; `AsyncPool` gives each its own."""

    def __init__(self, binary: StrPath | None = None, **settings: Setting) -> None:
        self._arguments, self._environment = command(binary, settings)
        self._conversation, self._turn = Conversation(), asyncio.Lock()
        self._child: Process | None = None

    @property
    def pid(self) -> int | None:
        """The child's process ID, once the first call has started it."""
        return self._child.pid if self._child else None

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the child."""
        self._conversation.end("the client is closed")
        if self._child is None:
            return
        with contextlib.suppress(ProcessLookupError):
            self._child.kill()
        if self._child.stdin:
            self._child.stdin.close()
        await self._child.wait()

    async def call(self, method: str, /, **params: Any) -> Any:
        """Calls any tool. Cancelling a call that has begun ends the session, since its effect is unknown."""
        async with self._turn:
            request = self._conversation.request(method, params)
            try:
                result = self._conversation.result(await self._exchange(request))
            finally:
                if self._conversation.ended:
                    await self.close()
            self._conversation.follow(method, result)
            return result

    async def _exchange(self, request: bytes) -> bytes:
        try:
            child = self._child or await self._start()
            assert child.stdin and child.stdout
            child.stdin.write(request)
            await child.stdin.drain()
            return await child.stdout.readline()
        except ConnectionError:
            return b""
        except UnbrowserError as error:
            self._conversation.end(str(error))
            raise
        except BaseException:
            self._conversation.end("an earlier call was cancelled, which ended the session")
            raise

    async def _start(self) -> Process:
        try:
            self._child = child = await asyncio.create_subprocess_exec(
                *self._arguments,
                env=self._environment,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                start_new_session=True,
                limit=sys.maxsize // 4,  # a reply is one line, of any length
            )
        except OSError as error:
            raise UnbrowserError(f"cannot run {self._arguments[0]}: {error}") from error
        assert child.stderr
        check_started(await child.stderr.readline())
        self._discarding = asyncio.create_task(_discard(child.stderr))
        return child

    def make_absolute_url(self, href: str) -> str:
        """Resolves `href` against the URL of the current page."""
        return self._conversation.absolute_url(href)

    async def search(self, query: str, engine: str = "ddg") -> Nav:
        """Opens the results page of `ddg`, `bing` or `brave`. `web_search` gives a list of results."""
        return await self.navigate(results_page(query, engine))


async def _discard(events: asyncio.StreamReader) -> None:
    while await events.read(1 << 16):
        pass
