"""Builds the JavaScript that the package carries, from the TypeScript in the repository around this folder."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLER = "scripts/bundle-for-python.mjs"


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        repository = Path(self.root).parent
        # A source distribution has no repository around it, and carries the JavaScript already.
        if not (repository / BUNDLER).exists():
            return
        node, npm = shutil.which("node"), shutil.which("npm")
        if node is None or npm is None:
            raise RuntimeError("Building pulumi-capacity-guard needs Node.js 20 or later, with npm, on PATH.")
        if not (repository / "node_modules/esbuild").exists():
            subprocess.run([npm, "ci", "--include=dev", "--ignore-scripts"], cwd=repository, check=True)
        subprocess.run([node, BUNDLER], cwd=repository, check=True)
