// Takes one group of the program to the props and the ignoreChanges that it is registered with.
import { comebackSize } from "../core/model/keep/bounds";
import { decide, type Decision } from "../core/model/keep/decide";
import { type ProgramRecord, readRecord, type Said } from "../core/model/program-record";
import { covers, segmentsOf } from "../core/model/property-path";
import { hasDependencies, type StoredResource } from "../core/model/resource";
import { known, type SizeName, SIZES } from "../core/model/sizes";
import { type Props, UNKNOWN } from "../core/model/values";
import { announce } from "./announce";
import type { Engine } from "./engine/client";
import { withValueAt, wrapped } from "./engine/wrapped-values";
import { ignoreList } from "./ignore-list";
import { namesakesText, NO_SIZE } from "./messages";
import { type DeclaredGroup, ownSizesOf, situationOf, type Sources } from "./observe";
import type { Watchers } from "./watchers";

export interface Registration {
  /** As the engine sends them. Undefined leaves the program's. */
  props?: Props;
  ignoreChanges: string[];
}

/** `selves` are the resources in the state that the group may be. */
export async function keepGroup(
  sources: Sources,
  watchers: Watchers,
  engine: Engine,
  declared: DeclaredGroup,
  wrappedProps: Props,
  selves: StoredResource[],
): Promise<Registration> {
  const { kind, options } = declared;
  const flags = sources.run.cli.flags();
  const [self] = selves;
  const storedRecord = readRecord(self?.ignoreChanges ?? []);
  const firstRecord = { latest: sayingOf(declared, {}), earlier: {} };
  const onlyIgnored = (record: ProgramRecord) => ({
    ignoreChanges: ignoreList(kind, options.ignoreChanges, true, record),
  });

  // The record stays as it is in a run that cannot apply an edit.
  const updatesNothing = flags.command === "refresh" || flags.command === "destroy";
  if (updatesNothing || (self && flags.leavesOut(declared.urn))) return onlyIgnored(storedRecord);
  if (selves.length > 1) {
    await engine.log("warning", namesakesText(declared));
    return onlyIgnored(firstRecord);
  }
  if (!self) {
    const start = sizeFromPreview(sources, declared);
    return {
      ...onlyIgnored(firstRecord),
      props: propsWithSize(declared, wrappedProps, { action: "ignore", start }),
    };
  }

  const situation = await situationOf(sources, declared, self);
  if (!situation) return onlyIgnored(firstRecord);
  const { plan, live, said = {} } = situation;
  const decision = decide(situation);

  const mayBeGone = live.status === "missing" || (live.status === "found" && live.mayBeDeleted);
  const mayBeDroppedByRefresh = mayBeGone && plan.refresh !== "no" && !self.awaitsReplacement;
  // The update may find no trace of the group, and must still do what its plan says.
  if (mayBeDroppedByRefresh && flags.usesPlan && live.status === "missing") return onlyIgnored(firstRecord);
  const mayGoWithDependency = plan.refresh !== "no" && hasDependencies(self);
  if (mayBeDroppedByRefresh || mayGoWithDependency) {
    const hasSecrets = self.secretPaths.length + secretSizesOf(declared).length > 0;
    const start = hasSecrets ? undefined : sizePutIn(decision);
    if (sources.run.mode === "preview" && typeof start === "number") sources.lastSizes.leave({ [declared.urn]: start });
  }

  // When something else ends the run, the reads that are under way fail. That says nothing of AWS.
  const isCutShort = live.status === "unreadable" && !live.isKnownInUpdate && !(await engine.isRunning());
  if (!isCutShort) {
    await announce(sources, engine, { declared, self, situation }, decision);
    await watchers.noteDecision({ declared, self, situation }, decision);
  }

  const record = { latest: sayingOf(declared, said), earlier: said };
  return {
    props: propsWithSize(declared, wrappedProps, decision),
    ignoreChanges: ignoreList(kind, options.ignoreChanges, decision.action === "ignore", record),
  };
}

/** Where a group starts that this update's refresh has dropped from the state. Its preview still saw the last size. */
function sizeFromPreview({ run, lastSizes }: Sources, { urn, kind, props }: DeclaredGroup): number | undefined {
  const lastKnown = run.mode === "update" ? lastSizes.take(urn) : undefined;
  const [group] = kind.groups(props, run.memo);
  return group && lastKnown ? comebackSize(group.sizes, lastKnown) : undefined;
}

const secretSizesOf = ({ kind, secretPaths }: DeclaredGroup): SizeName[] =>
  SIZES.filter((name) => covers(secretPaths, kind.rules.paths[name]));

/**
 * What the record keeps of the program. A size that a preview does not know is taken to be what it was `before`. The
 * record is plain text, so it holds no secret. A service has no max to record.
 */
function sayingOf(declared: DeclaredGroup, before: Said): Said {
  const { desired, max } = ownSizesOf(declared);
  const secrets = secretSizesOf(declared);
  const stated = desired === "unknown" ? before.desired : (desired ?? "omitted");
  return {
    desired: secrets.includes("desired") ? undefined : stated,
    max: secrets.includes("max") || max === Infinity ? undefined : (known(max) ?? before.max),
  };
}

/** A run is stopped through a size that the provider rejects, which it does before any step or deletion. */
function propsWithSize(declared: DeclaredGroup, props: Props, decision: Decision): Props | undefined {
  const size = sizePutIn(decision);
  if (size === undefined) return undefined;
  // The size may equal a bound, so it is a secret if any size is.
  const isSecret = secretSizesOf(declared).length > 0;
  const value = size === "forbidden" ? NO_SIZE : wrapped(size === "unknown" ? UNKNOWN : size, isSecret);
  return withValueAt(props, segmentsOf(declared.kind.rules.paths.desired), value) as Props;
}

function sizePutIn(decision: Decision) {
  switch (decision.action) {
    case "stop":
      return "forbidden";
    case "send":
      return decision.size;
    case "ignore":
      return decision.start;
  }
}
