// A Run with no CLI and no AWS, for the tests of the core.
import { adviceFor } from "../../core/advice/gather";
import { check } from "../../core/check";
import { isHarm } from "../../core/model/codes";
import { UNKNOWN } from "../../core/model/values";
import { noticeMessage, verdictMessage } from "../../core/output/verdict-message";
import { changeOf } from "../../core/plan/change";
import { createRun } from "../../core/run";
import { toState } from "../../core/stack/deployment";
import { parseFlags } from "../../core/stack/flags";
import { storedState } from "../../core/stack/stored-state";

export const NODE_GROUP = "aws:eks/nodeGroup:NodeGroup";
export const ASG = "aws:autoscaling/group:Group";
export const STACK = "aws:cloudformation/stack:Stack";
export const urnOf = (type, name = "web") => `urn:pulumi:dev::shop::${type}::${name}`;
export const CIPHERTEXT = { "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", ciphertext: "x" };
const provider = { urn: urnOf("pulumi:providers:aws", "default"), props: { region: "us-east-1" } };

/** An entry of an exported state. Its outputs are its inputs, with these `outputs` on top. */
export const entry = (type, inputs, { name = "web", id = inputs.name, outputs = {}, ...rest } = {}) => ({
  ...{ urn: urnOf(type, name), type, id, provider: `${provider.urn}::0` },
  inputs: { __defaults: [], ...inputs },
  outputs: { ...inputs, id, ...outputs },
  ...rest,
});

export const shown = (type, props, { name = "web", ...rest } = {}) => ({
  ...{ urn: urnOf(type, name), name, type, props, ignoreChanges: [], aliases: [], provider },
  ...rest,
});

export const found = (desired, min = 1, max = 40) => ({ status: "found", sizes: { min, max, desired } });
export const UNREADABLE = { status: "unreadable", cause: "it is down", remedy: "wait" };
const asRead = async (_, reading) => reading;
export const created = (props) => ({ ...props, id: UNKNOWN });

/** `state: null` is one that is not read, and an Error one that cannot be, `args: null` a command line that cannot be seen. `live` is by name. `previewed` is what a preview has seen of every resource. */
export function fakeRun({
  mode = "update",
  state = [],
  args = "up -f",
  live = {},
  previewed = undefined,
  minor = 277,
  language = "nodejs",
  hasTarget = false,
  warn = () => undefined,
} = {}) {
  const reads = [];
  async function load() {
    if (state instanceof Error) throw state;
    return toState({ deployment: { resources: state } }, "organization/shop/dev", () => true);
  }
  const read = async (place) => {
    reads.push(place);
    const { nodegroupName, serviceName, name, tags } = place.locator;
    return (
      live[nodegroupName ?? serviceName ?? name ?? tags?.["aws:cloudformation:stack-name"]] ??
      live["*"] ?? { status: "missing" }
    );
  };
  const flags = parseFlags(args?.split(" "), {}, "no");
  return {
    ...createRun({ mode, cliProcess: args ? { args: [] } : undefined, env: {}, now: () => 0, warn }),
    ...{ reads, state: storedState(state ? load : undefined, warn) },
    cli: { flags: () => flags, isBefore: (other) => minor < other, language: () => language },
    handover: { take: () => previewed && { previewed, basis: {} }, leave: () => true, changes: () => [] },
    aws: {
      read,
      withReported: asRead,
      withInService: asRead,
      withStatus: asRead,
      hasTarget: async () => hasTarget,
      warmUp() {},
    },
  };
}

export async function verdictsOf(run, resource, planned = undefined, overview = undefined) {
  return check(run, await changeOf(run, resource, planned), overview);
}

export const verdictOf = async (...args) => (await verdictsOf(...args))[0];

export const NO_INQUIRIES = { refreshHarms: async () => [], autoscaler: async () => undefined };

/** The first three lines of a finding, in a stack where a refresh harms nothing else. */
export async function messageOf(run, verdict) {
  if (!isHarm(verdict) && verdict.code !== "unverified") return noticeMessage(verdict) ?? "";
  return verdictMessage(verdict, await adviceFor(run, verdict, NO_INQUIRIES));
}
