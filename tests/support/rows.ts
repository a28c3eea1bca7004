// The measured provider behaviour (see tests/data/README.md), as programs and as a stack that is ready for the edit.
import measured from "../data/provider-behaviour.json";
import { asg, NODE_GROUP, nodeGroup } from "./programs";

export const rows = measured;

export const programOf = (cases, when) => () =>
  cases.forEach((row) => {
    const opts = { ignoreChanges: row.ignoreChanges };
    if (row.type === NODE_GROUP) nodeGroup(row.id, row[when], opts);
    else asg(row.id, { desired: null, ...row[when] }, opts);
  });

/** Deploys each row's `before`, and lets an autoscaler take it to its `live` sizes. */
export async function prepare(bed, cases) {
  await bed.deploy(programOf(cases, "before"));
  // A row without a desired size in its program starts at min. A refresh stores the size that the row calls for.
  cases.forEach((row) => bed.aws.scale(row.id, row.stateSizes.desired));
  await bed.deploy(programOf(cases, "before"), { flags: ["--refresh"] });
  cases.forEach((row) => bed.aws.scale(row.id, row.live.desired, row.live));
}
