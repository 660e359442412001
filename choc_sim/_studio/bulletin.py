"""All that pages show, in named parts. A page asks for what is new, and waits for it."""

import asyncio
import json
from contextlib import suppress
from typing import Any


class Bulletin:
    def __init__(self) -> None:
        self.is_closed = False
        self._serial = 0
        self._parts: dict[str, tuple[int, Any]] = {}
        self._posted = asyncio.Event()

    def __getitem__(self, part: str) -> Any:
        return self._parts.get(part, (0, None))[1]

    def post(self, part: str, content: Any) -> None:
        if json.dumps(content) != json.dumps(self[part]):  # Unlike !=, this sees a new order.
            self._serial += 1
            self._parts[part] = self._serial, content
            self._posted.set()
            self._posted = asyncio.Event()

    def close(self) -> None:
        """Let every page that waits go, and let none wait again."""
        self.is_closed = True
        self._posted.set()

    def since(self, serial: int) -> dict[str, Any]:
        parts = {part: content for part, (at, content) in self._parts.items() if at > serial}
        return {"serial": self._serial, "parts": parts}

    async def wait(self, serial: int, seconds: float) -> None:
        if serial == self._serial and not self.is_closed:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._posted.wait(), seconds)
