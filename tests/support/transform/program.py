"""Carries out the program.json of a project, which is a program of declarations.ts with plain values only."""

import json
import re
from importlib.metadata import version
from pathlib import Path

import pulumi
import pulumi_aws as aws
from pulumi_capacity_guard import keep_live_size

CLASSES = {
    "aws:eks/nodeGroup:NodeGroup": aws.eks.NodeGroup,
    "aws:autoscaling/group:Group": aws.autoscaling.Group,
    "aws:ecs/service:Service": aws.ecs.Service,
}


def in_snake_case(props):
    return {re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", key): value for key, value in props.items()}


def create(name, declaration):
    kind = declaration["$type"]
    options = pulumi.ResourceOptions(**in_snake_case(declaration["opts"]))
    if kind in CLASSES:
        return CLASSES[kind](name, **in_snake_case(declaration["props"]), opts=options)
    options.version = version("pulumi_aws")
    return pulumi.CustomResource(kind, name, declaration["props"], options)


program = json.loads(Path("program.json").read_text())
if program["keep"] is not None:
    keep_live_size()
for name, declaration in program["resources"].items():
    create(name, declaration)
