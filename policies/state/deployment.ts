// Reads an exported deployment.
import { groupTypes } from "../groups";
import { at, isObject, listOf, logicalName, type Props, textOf, UNKNOWN } from "../resource";

export interface StoredResource {
  urn: string;
  name: string;
  type: string;
  inputs: Props;
  outputs: Props;
  /** The inputs that the provider filled in, an auto-name among them. Policies are never shown this list. */
  defaults?: unknown[];
  providerUrn?: string;
  retainOnDelete: boolean;
  /** Its last update failed, so the next run repeats it. */
  failed: boolean;
}

export interface State {
  /** The AWS resources and providers that the stack manages, by URN. */
  resources: Map<string, StoredResource>;
  /** The version of the CLI that wrote it. */
  cliVersion?: string;
}

export function toState(exported: unknown, stack: string): State {
  const deployment = at(exported, "deployment");
  if (!isObject(deployment)) throw new Error("`pulumi stack export` did not print a deployment");
  const [, projectName, stackName] = stack.split("/");
  const resources = new Map<string, StoredResource>();
  for (const entry of listOf(deployment.resources).filter(isObject)) {
    const [urn = "", type = ""] = [textOf(entry.urn), textOf(entry.type)];
    if (!urn.startsWith(`urn:pulumi:${stackName}::${projectName}::`)) throw new Error("it belongs to another stack");
    if (!/^(pulumi:providers:)?aws/.test(type) || entry.delete || entry.external) continue;
    // Of most resources only the id is needed, and a state can be very large.
    const props = (key: string) =>
      groupTypes.has(type) || /^pulumi:|Subnet$/.test(type) ? (decode(entry[key]) as Props) : undefined;
    resources.set(urn, {
      urn,
      type,
      name: logicalName(urn),
      inputs: props("inputs") ?? {},
      outputs: { id: at(entry, "outputs.id") ?? entry.id, ...props("outputs") },
      defaults: at(entry, "inputs.__defaults") as unknown[] | undefined,
      providerUrn: textOf(entry.provider)?.replace(/::[^:]*$/, ""),
      retainOnDelete: entry.retainOnDelete === true,
      failed: listOf(entry.initErrors).length > 0,
    });
  }
  return { resources, cliVersion: textOf(at(deployment, "manifest.version")) };
}

/** Gives the shape that the engine shows a policy: no `__` keys. A secret stays encrypted, so it is unknown. */
function decode(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(decode);
  if (!isObject(value)) return value;
  if (value["4dabf18193072939515e22adb298388d"] === "1b47061264138c4ac30d75fd1eb44270") return UNKNOWN;
  const entries = Object.entries(value).filter(([key]) => !key.startsWith("__"));
  return Object.fromEntries(entries.map(([key, item]) => [key, decode(item)]));
}
