"""Carries out the program.json of a project, which is a program of declarations.ts."""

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


def snake_case(name):
    return "import_" if name == "import" else re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def options_of(declared, case_name):
    options = {snake_case(key): evaluate(value, case_name) for key, value in declared.items() if key != "aliases"}
    aliases = [
        pulumi.Alias(parent=pulumi.ROOT_STACK_RESOURCE) if "noParent" in alias else pulumi.Alias(**alias)
        for alias in declared.get("aliases", [])
    ]
    return pulumi.ResourceOptions(**options, aliases=aliases)


def create(declaration, case_name):
    kind = declaration["$type"]
    name = declaration.get("name", case_name)
    props = evaluate(declaration["props"], case_name)
    options = options_of(declaration["opts"], case_name)
    if kind in CLASSES:
        return CLASSES[kind](name, **{snake_case(key): value for key, value in props.items()}, opts=options)
    if "aws" not in kind:
        return pulumi.ComponentResource(kind, name, None, options)
    options.version = version("pulumi_aws")
    if kind == "pulumi:providers:aws":
        return pulumi.ProviderResource("aws", name, props, options)
    return pulumi.CustomResource(kind, name, {"name": None, "arn": None, **props}, options)


def evaluate(value, case_name):
    if isinstance(value, list):
        return [evaluate(item, case_name) for item in value]
    if not isinstance(value, dict):
        return value
    if "$type" in value:
        return create(value, case_name)
    if "$secret" in value:
        return pulumi.Output.secret(value["$secret"])
    if "$later" in value:
        return pulumi.Output.from_input(pulumi.UNKNOWN if pulumi.runtime.is_dry_run() else value["$later"])
    if "$output" in value:
        return getattr(create(value["of"], case_name), value["$output"])
    return {key: evaluate(item, case_name) for key, item in value.items()}


def raise_max_of(name):
    def transform(args):
        if args.name != name:
            return None
        scaling = {**args.props["scalingConfig"], "maxSize": 50}
        return pulumi.ResourceTransformResult({**args.props, "scalingConfig": scaling}, args.opts)

    return transform


program = json.loads(Path("program.json").read_text())
if program["keep"] is not None:
    keep_live_size(exclude=program["keep"].get("except", []))
if "raisedMax" in program:
    pulumi.runtime.register_resource_transform(raise_max_of(program["raisedMax"]))
for name, declaration in program["resources"].items():
    create(declaration, name)
