"""Lists the resources that a program has declared before its call. The SDK keeps no such list, so this asks the heap."""

import asyncio
import gc

import pulumi
from pulumi.runtime.settings import get_root_resource

_held: list[pulumi.Resource] = []


def hold_resources() -> None:
    """Keeps each resource from being collected once it is registered. Outside a run there is nothing to hold."""
    if get_root_resource() is not None:
        pulumi.runtime.register_stack_transformation(lambda args: _held.append(args.resource))


def declared_resources() -> list[dict[str, str]]:
    """The type and the name of each custom resource, and of each component that runs in another process."""
    # isinstance() would load every lazy module on the heap.
    resources = [value for value in gc.get_objects() if issubclass(type(value), pulumi.Resource)]
    return [
        {"type": resource._type, "name": resource._name}
        for resource in resources
        if _may_hold_groups(resource) and _is_of_this_run(resource)
    ]


def _may_hold_groups(resource: pulumi.Resource) -> bool:
    if isinstance(resource, pulumi.ProviderResource) or not hasattr(resource, "_type"):
        return False
    return isinstance(resource, pulumi.CustomResource) or getattr(resource, "_remote", False)


def _is_of_this_run(resource: pulumi.Resource) -> bool:
    """The Automation API runs many programs in one process, each in an event loop of its own."""
    urn = vars(resource).get("urn")
    futures = [value for value in getattr(urn, "__dict__", {}).values() if isinstance(value, asyncio.Future)]
    return any(future.get_loop() is asyncio.get_event_loop() for future in futures)
