// The measured provider behaviour (see tests/data/README.md), as programs and as a stack that is ready for the edit.
import measured from "../data/provider-behaviour.json";
import { asg, NODE_GROUP, nodeGroup } from "./programs";
import { isReleasedProvider } from "./tools";

export const rows = measured;

export const programOf = (cases, when) => () =>
  cases.forEach((row) => {
    const opts = { ignoreChanges: row.ignoreChanges };
    // The released provider does not tell AWS a group's logical name, so the prefix has to.
    const prefix = isReleasedProvider && row[when].namePrefix && { namePrefix: `${row.id}-a-` };
    if (row.type === NODE_GROUP) nodeGroup(row.id, row[when], opts);
    else asg(row.id, { desired: null, ...row[when], ...prefix }, opts);
  });

/** Deploys each row's `before`, and lets an autoscaler take it to its `live` sizes. */
export async function prepare(bed, cases) {
  await bed.deploy(programOf(cases, "before"));
  // A row without a desired size in its program starts at min. A refresh stores the size that the row calls for.
  cases.forEach((row) => bed.aws.scale(row.id, row.stateSizes.desired));
  await bed.deploy(programOf(cases, "before"), { flags: ["--refresh"] });
  cases.forEach((row) => bed.aws.scale(row.id, row.live.desired, row.live));
}

/** The released provider runs on another side of the bridge than Pulumi's own, which orders a replacement otherwise. */
export const runnableRows = (all) =>
  isReleasedProvider ? all.filter(({ action }) => action !== "replace" && action !== "error") : all;
