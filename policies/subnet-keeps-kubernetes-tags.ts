import { protects } from "../core/model/ignore-changes";
import { type About, storedSelf, typeChain } from "../core/model/resource";
import { quote, shown } from "../core/model/text";
import { at, isObject, listOf, structured, UNKNOWN } from "../core/model/values";
import { type Spelling, spellingFor } from "../core/output/spelling";
import type { PolicyDefinition } from "./adapter";

const KUBERNETES_TAG = /^kubernetes\.io\/(cluster|role)\//;

const keysOf = (tags: unknown) => (isObject(tags) ? Object.keys(tags) : []);

export const subnetKeepsKubernetesTags: PolicyDefinition = {
  name: "subnet-keeps-kubernetes-tags",
  displayName: "Subnets keep their Kubernetes tags",
  description: "An update should not remove the tags by which Kubernetes finds a subnet.",
  enforcementLevel: "advisory",
  severity: "medium",
  remediationSteps: "Add the prefix kubernetes.io/ to the provider's ignoreTags, or the tag to ignoreChanges.",
  covers: (type) => type === "aws:ec2/subnet:Subnet" || type === "aws:ec2/defaultSubnet:DefaultSubnet",
  async checkResource({ run }, resource) {
    const self = storedSelf(await run().state.get(), resource);
    const stored = self?.outputs ?? {};
    const held = new Set([...keysOf(stored.tags), ...keysOf(stored.tagsAll)].filter((key) => KUBERNETES_TAG.test(key)));
    const { ignoreChanges, props, provider } = resource;
    if (held.size === 0) return [];

    const defaultTags = at(structured(provider?.props.defaultTags), "tags");
    const ignoreTags = structured(provider?.props.ignoreTags);
    const planned = [...keysOf(props.tags), ...keysOf(defaultTags), ...listOf(at(ignoreTags, "keys"))];
    const prefixes = listOf(at(ignoreTags, "keyPrefixes")).filter((prefix) => typeof prefix === "string");
    const pathOf = (key: string) => `tags[${quote(key)}]`;
    const dropped = [...held].filter(
      (key) =>
        !planned.includes(key) && !prefixes.some((p) => key.startsWith(p)) && !protects(ignoreChanges, pathOf(key)),
    );
    if (dropped.length === 0) return [];

    const subnet = `Subnet ${quote(resource.name)}`;
    if ([props.tags, defaultTags, ignoreTags].includes(UNKNOWN)) {
      const message = `${subnet} has tags that this preview cannot know. The check is deferred to \`pulumi up\`.`;
      return [{ about: resource, message, status: "warning" }];
    }
    // The keys are secrets only where the whole map is one.
    const areSecret = self?.secretPaths.includes("tags") ?? false;
    const keys = dropped.map((key) => shown(quote(key), areSecret));
    const lines = [
      `${subnet} would lose ${dropped.length === 1 ? "the tag" : "the tags"} ${keys.join(", ")}.`,
      "The state holds what the program does not set, and load balancers find their subnets by these tags.",
      `Fix: ${fixText(resource, keys, spellingFor(run().cli.language()))}.`,
    ];
    return [{ about: resource, message: lines.join("\n"), status: "violation" }];
  },
};

function fixText(subnet: About, keys: string[], spell: Spelling): string {
  const onProvider = `add "kubernetes.io/" to the aws provider's ${spell.name("ignoreTags.keyPrefixes")}`;
  // An awsx Vpc declares its subnets itself, and does not pass its ignoreChanges on to them.
  if (typeChain(subnet.urn).some((type) => type.startsWith("awsx:"))) return onProvider;
  const paths = keys.map((key) => `tags[${key}]`).join(" and ");
  return `${onProvider}, or add ${paths} to the subnet's ${spell.name("ignoreChanges")} option`;
}
