// Runs one update twice from the same state and the same AWS: under plain ignoreChanges, and under the transform.
import assert from "node:assert/strict";
import { withPlainIgnoreChanges } from "./declarations";
import { inNode } from "./in-node";

const REPLACING = ["replace", "create-replacement", "delete-replaced"];

/** The steps of a run that do something to a resource in AWS. */
export const written = (run) =>
  run.events
    .map((event) => event.resourcePreEvent?.metadata)
    .filter((step) => step?.type.startsWith("aws:") && step.op !== "same");

/**
 * An update with no pack, so that nothing else stands in the way. It goes on past a group that AWS refuses, and has a
 * preview only with `--skip-preview=false`.
 */
export async function update(bed, program, flags = []) {
  const names = Object.keys(program.resources);
  const before = new Map(names.map((name) => [name, bed.aws.size(name)]));
  for (const name of names) bed.aws.lowest.set(name, before.get(name) ?? 0);
  bed.aws.sent.clear();
  const options = { pack: null, flags: [...flags, "--continue-on-error"] };
  const run = await bed.up(inNode(program), options);

  const stepsOf = (event, name) =>
    run.events
      .map((it) => it[event]?.metadata)
      .filter((step) => step?.urn.endsWith(`::${name}`) && /Group$|Service$/.test(step.type));
  const outcomeOf = (name) => ({
    began: before.get(name),
    lowest: bed.aws.lowest.get(name),
    ends: bed.aws.size(name),
    sent: bed.aws.sent.get(name),
    isReplaced: stepsOf("resourcePreEvent", name).some(({ op }) => REPLACING.includes(op)),
    isSkipped: stepsOf("resourcePreEvent", name).every(({ op }) => op === "refresh"),
    fails: stepsOf("resOpFailedEvent", name).length > 0,
    warning: run.warnings.filter((line) => line.includes(`"${name}"`)).join("\n"),
  });
  return { ...run, outcomes: Object.fromEntries(names.map((name) => [name, outcomeOf(name)])) };
}

/** The bed is left as the transform's run leaves it. */
export async function twinUpdates(bed, program, flags = []) {
  const restore = bed.snapshot();
  const plain = await update(bed, withPlainIgnoreChanges(program), flags);
  restore();
  return { plain, kept: await update(bed, program, flags) };
}

const described = (kept, plain, context) =>
  `\nplain: ${JSON.stringify(plain)}\nkept:  ${JSON.stringify(kept)}\n${context}`;

/** For a group whose max nobody cut. */
export function assertNoSmaller(kept, plain, context = "") {
  const both = described(kept, plain, context);
  assert.ok(kept.lowest >= plain.lowest, `it shrinks further${both}`);
  if (plain.ends !== undefined) assert.ok(kept.ends >= Math.min(plain.ends, kept.began ?? 0), `it ends lower${both}`);
}

/** For such a group whose desired size nobody edited either. */
export function assertNoWorse(kept, plain, context = "") {
  const both = described(kept, plain, context);
  assertNoSmaller(kept, plain, context);
  assert.ok(!kept.isReplaced || plain.isReplaced, `it is replaced${both}`);
  assert.ok(!kept.fails || plain.fails, `it fails${both}`);
}
