"""Leaves the desired size of every node group, Auto Scaling group and ECS service to its autoscaler."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

import pulumi

from ._declared import declared_resources, hold_resources
from ._run import variables_of_run
from ._watch import fail_if_server_dies

__all__ = ["keep_live_size"]

_COMMAND = Path(__file__).parent / "_node" / "cli.js"

hold_resources()


def keep_live_size(*, exclude: Iterable[str] = ()) -> None:
    """Call this once, before the program's first resource and after its other stack transforms.

    It starts a Node.js process that serves the transform to Pulumi's engine, and that ends with the run.

    :param exclude: Groups to leave to the program: logical names or URNs, with ``*`` as a wildcard.
    """
    patterns = list(exclude)
    if isinstance(exclude, str) or not all(isinstance(pattern, str) for pattern in patterns):
        raise TypeError("keep_live_size: exclude must be a list of logical names or URNs.")

    variables = variables_of_run()
    if variables is None:
        return
    node = shutil.which("node")
    if node is None:
        raise pulumi.RunError("capacity-guard: keep_live_size() needs Node.js 20 or later, and `node` is not on PATH.")

    earlier = declared_resources()
    result = subprocess.run(
        [node, _COMMAND, "keep", "--earlier", *(f"--except={pattern}" for pattern in patterns)],
        env={**os.environ, **variables},
        input=json.dumps(earlier),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        raise pulumi.RunError(result.stderr.strip() or f"capacity-guard: `node` exited with code {result.returncode}.")
    fail_if_server_dies(port=int(result.stdout), awaits_look=bool(earlier))
