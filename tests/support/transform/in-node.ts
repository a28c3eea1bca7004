// Carries out a program of declarations.ts as an inline Node program.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { keepLiveSize } from "../../../transform";
import { ASG, later, NODE_GROUP, PROVIDER_VERSION, resource, SERVICE } from "../programs";

const CLASSES = { [NODE_GROUP]: aws.eks.NodeGroup, [ASG]: aws.autoscaling.Group, [SERVICE]: aws.ecs.Service };

function create({ $type: type, ...declaration }, caseName) {
  const name = declaration.name ?? caseName;
  const props = evaluate(declaration.props, caseName);
  const opts = evaluate(declaration.opts, caseName);
  if (CLASSES[type]) return new CLASSES[type](name, props, opts);
  if (type === "pulumi:providers:aws")
    return new pulumi.ProviderResource("aws", name, props, { version: PROVIDER_VERSION });
  if (type.startsWith("aws:")) return resource(type, name, props, opts, { name: undefined, arn: undefined });
  return new pulumi.ComponentResource(type, name, {}, opts);
}

function evaluate(value, caseName) {
  if (Array.isArray(value)) return value.map((item) => evaluate(item, caseName));
  if (typeof value !== "object" || value === null) return value;
  if ("$type" in value) return create(value, caseName);
  if ("$secret" in value) return pulumi.secret(value.$secret);
  if ("$later" in value) return later(value.$later);
  if ("$output" in value) return create(value.of, caseName)[value.$output];
  if ("noParent" in value) return { parent: pulumi.rootStackResource };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, evaluate(item, caseName)]));
}

export function inNode({ resources, keep, raisedMax }) {
  return () => {
    if (keep) keepLiveSize(keep);
    if (raisedMax) {
      pulumi.runtime.registerResourceTransform(({ name, props }) => {
        if (name !== raisedMax) return undefined;
        return { props: { ...props, scalingConfig: { ...props.scalingConfig, maxSize: 50 } } };
      });
    }
    for (const [name, declaration] of Object.entries(resources)) create(declaration, name);
  };
}
