// Takes one group of the program to the props and the ignoreChanges that it is registered with.
import { comebackSize } from "../core/model/keep/bounds";
import { decide, type Decision, desiredAfter } from "../core/model/keep/decide";
import { known, type SizeName, SIZES } from "../core/model/sizes";
import { type ProgramRecord, readRecord, type Said } from "../core/model/program-record";
import { segmentsOf } from "../core/model/property-path";
import type { StoredResource } from "../core/model/resource";
import { at, type Props, UNKNOWN } from "../core/model/values";
import type { Engine } from "./engine/client";
import { isSecretAt, withValueAt, wrapped } from "./engine/wrapped-values";
import { ignoreList } from "./ignore-list";
import { namesakesText, NO_SIZE, noticeText, stopText } from "./notices";
import { type DeclaredGroup, situationOf, type Sources } from "./observe";

export interface Registration {
  /** As the engine sends them. Undefined leaves the program's. */
  props?: Props;
  ignoreChanges: string[];
}

/** `selves` are the resources in the state that the group may be. */
export async function keepGroup(
  sources: Sources,
  engine: Engine,
  declared: DeclaredGroup,
  wrappedProps: Props,
  selves: StoredResource[],
): Promise<Registration> {
  const { kind, options } = declared;
  const flags = sources.run.cli.flags();
  const secrets = SIZES.filter((name) => isSecretAt(wrappedProps, segmentsOf(kind.rules.paths[name])));
  const [self] = selves;
  const storedRecord = readRecord(self?.ignoreChanges ?? []);
  const firstRecord = { latest: withoutSecrets(firstSaying(declared), secrets), earlier: {} };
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
      props: withSize(declared, wrappedProps, { action: "ignore", start }, secrets),
    };
  }

  const situation = await situationOf(sources, declared, self);
  if (!situation) return onlyIgnored(firstRecord);
  const { plan, stored, live, said = {} } = situation;
  const mayBeGone = live.status === "missing" || (live.status === "found" && live.mayBeDeleted);
  const mayBeDroppedByRefresh = mayBeGone && plan.refresh !== "no" && !self.awaitsReplacement;
  if (mayBeDroppedByRefresh) {
    // The update may find no trace of the group, and must still do what its plan says.
    if (flags.usesPlan && live.status === "missing") return onlyIgnored(firstRecord);
    const hasSecrets = self.secretPaths.length + secrets.length > 0;
    const lastKnown = hasSecrets ? undefined : known(stored?.outputs.desired);
    if (sources.run.mode === "preview" && lastKnown) sources.lastSizes.leave({ [declared.urn]: lastKnown });
  }

  const decision = decide(situation);
  const facts = {
    declared,
    situation,
    secrets,
    lowering: sources.loweringOf(declared, kind.policy, known(plan.sizes.desired), live),
  };
  // A line that is filed under the group is printed ahead of the provider's error about it.
  if (decision.action === "stop") {
    // Without the command line this may be a destroy, which the stop does not touch.
    const severity = flags.command === "unknown" ? "warning" : "error";
    await engine.log(severity, stopText(facts, decision.cause, sources.run.now()), declared.urn);
  }
  const notice = decision.notice && noticeText(facts, decision.notice, sources.run.now());
  if (notice) await engine.log("warning", notice, declared.urn);

  // A max that a preview does not know is taken to be what it was.
  const latest = { ...desiredAfter(situation, decision), max: known(plan.sizes.max) ?? said.max };
  const record = { latest: withoutSecrets(latest, secrets), earlier: said };
  return {
    props: withSize(declared, wrappedProps, decision, secrets),
    ignoreChanges: ignoreList(kind, options.ignoreChanges, decision.action === "ignore", record),
  };
}

/** Where a group starts that this update's refresh has dropped from the state. Its preview still saw the last size. */
function sizeFromPreview({ run, lastSizes }: Sources, { urn, kind, props }: DeclaredGroup): number | undefined {
  const lastKnown = run.mode === "update" ? lastSizes.take(urn) : undefined;
  const [group] = kind.groups(props, run.memo);
  return group && lastKnown ? comebackSize(group.sizes, lastKnown) : undefined;
}

function firstSaying({ kind, props }: DeclaredGroup): Said {
  const [sizes] = kind.groups(props, new Map()).map((group) => group.sizes);
  const isOmitted = at(props, kind.rules.paths.desired) === undefined;
  return { desired: isOmitted ? "omitted" : known(sizes?.desired), max: known(sizes?.max) };
}

/** The record is plain text. A service has no max to record. */
function withoutSecrets({ desired, max, loweredFrom }: Said, secrets: SizeName[]): Said {
  return {
    desired: secrets.includes("desired") ? undefined : desired,
    max: secrets.includes("max") || max === Infinity ? undefined : max,
    loweredFrom,
  };
}

/** A run is stopped through a size that the provider rejects, which it does before any step or deletion. */
function withSize({ kind }: DeclaredGroup, props: Props, decision: Decision, secrets: SizeName[]): Props | undefined {
  const size = sizeOf(decision);
  if (size === undefined) return undefined;
  // The size may equal a bound, so it is a secret if any size is.
  const value = size === "unreadable" ? NO_SIZE : wrapped(size === "unknown" ? UNKNOWN : size, secrets.length > 0);
  return withValueAt(props, segmentsOf(kind.rules.paths.desired), value) as Props;
}

function sizeOf(decision: Decision) {
  switch (decision.action) {
    case "stop":
      return "unreadable";
    case "send":
      return decision.size;
    case "ignore":
      return decision.start;
  }
}
