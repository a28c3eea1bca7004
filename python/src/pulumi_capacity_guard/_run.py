"""Describes the current Pulumi run in the variables that the other languages' hosts set."""

from typing import Any

import pulumi
from pulumi.runtime import settings
from pulumi.runtime.mocks import MockMonitor


def variables_of_run() -> dict[str, str] | None:
    """None in a unit test under ``set_mocks``."""
    monitor, engine = settings.get_monitor(), settings.get_engine()
    if isinstance(monitor, MockMonitor):
        return None
    if monitor is None or engine is None:
        raise pulumi.RunError(
            "capacity-guard: keep_live_size() finds no Pulumi run, and would protect no group. "
            "In an inline program, call it inside the program's function."
        )
    return {
        "PULUMI_MONITOR": _target_of(monitor.RegisterResource),
        "PULUMI_ENGINE": _target_of(engine.Log),
        "PULUMI_ORGANIZATION": pulumi.get_organization() or "",
        "PULUMI_PROJECT": pulumi.get_project(),
        "PULUMI_STACK": pulumi.get_stack(),
        "PULUMI_DRY_RUN": "true" if pulumi.runtime.is_dry_run() else "false",
    }


def _target_of(method: Any) -> str:
    """The SDK keeps an address only in its gRPC channel, which has no public way to ask for it."""
    # Tracing wraps each method of a channel.
    untraced = getattr(method, "_base_callable", method)
    target: bytes = untraced._channel.target()
    return target.decode()
