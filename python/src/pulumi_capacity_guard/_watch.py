"""Keeps the program from ending well while the transform's server is dead, or has yet to look for earlier groups.

A component that runs in Node.js takes the server's death for the end of the run. It returns without its children, and
the engine would then delete them.
"""

import asyncio
from collections.abc import Awaitable
from typing import Any

import pulumi

_DIED = "capacity-guard: The process that serves keep_live_size() has died. That stops the run. Fix: run again."


def fail_if_server_dies(port: int, awaits_look: bool) -> None:
    """``port`` is open for as long as the server lives. Its look for earlier groups needs the export, and can be slow."""

    async def ask_server() -> None:
        try:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
        except OSError:
            raise pulumi.RunError(_DIED) from None
        if awaits_look:
            await reader.read()
        writer.close()

    async def ask_after(component: pulumi.Resource) -> None:
        await component.urn.future()
        await ask_server()

    def watch(args: pulumi.ResourceTransformationArgs) -> None:
        if isinstance(args.resource, pulumi.ComponentResource):
            _require(ask_after(args.resource))

    _require(ask_server())
    pulumi.runtime.register_stack_transformation(watch)


def _require(check: Awaitable[None]) -> None:
    """A program does not end before all its outputs are known, and fails if one of them does."""
    task: Any = asyncio.ensure_future(check)
    pulumi.Output.from_input(task)
