"""Many pages at once, for asyncio."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import TypeVar

from ._async_client import AsyncClient
from ._launch import Setting, StrPath, find_binary
from ._protocol import UnbrowserError

Item = TypeVar("Item")
Result = TypeVar("Result")


class AsyncPool:
    """Gives each task an `AsyncClient` of its own, with at most `size` running at once.

    Every client is a new session, so no task meets another's page or cookies. `state` is a login that
    each one starts from; it is not written, since they would overwrite each other.
    """

    def __init__(
        self, size: int = 8, binary: StrPath | None = None, state: StrPath | None = None, **settings: Setting
    ) -> None:
        if size < 1:
            raise ValueError(f"size must be at least 1, not {size}")
        self._binary, self._settings = binary or find_binary(), settings
        state = state or os.environ.get("UNBROWSER_STATE")
        self._state = os.path.abspath(state) if state else None
        self._places = asyncio.Semaphore(size)
        self._lent: set[AsyncClient] = set()
        self._closed = False

    async def __aenter__(self) -> AsyncPool:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the clients that are in use, and lends no more."""
        self._closed = True
        await asyncio.gather(*(client.close() for client in self._lent))

    @contextlib.asynccontextmanager
    async def client(self) -> AsyncIterator[AsyncClient]:
        """Waits for a place, and lends a client for the `async with` block."""
        async with self._places:
            if self._closed:
                raise UnbrowserError("the pool is closed")
            async with AsyncClient(self._binary, state=False, **self._settings) as client:
                self._lent.add(client)
                try:
                    if self._state:
                        await client.state_import(self._state)
                    yield client
                finally:
                    self._lent.remove(client)

    async def map(
        self, work: Callable[[AsyncClient, Item], Awaitable[Result]], items: Iterable[Item]
    ) -> list[Result]:
        """The results of `work(client, item)`, in order. The first exception cancels the rest."""

        async def run(item: Item) -> Result:
            async with self.client() as client:
                return await work(client, item)

        tasks = [asyncio.create_task(run(item)) for item in items]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
