import { aboutOf } from "../core/model/resource";
import { shownSizes } from "../core/output/conceal";
import { removalMessage } from "../core/output/messages";
import { type Removal, removalsFrom, removalsOf } from "../core/removals";
import { secretsOf } from "../core/secrets";
import type { Definition, Finding } from "./adapter";
import type { Session } from "./session";

async function findingsOf({ run, report }: Session, removal: Removal): Promise<Finding[]> {
  const { code, group, live } = removal;
  if (live.kind === "missing") return [];
  const [about, now] = [aboutOf(group.resource, group.part), live.kind === "found" ? live.sizes : undefined];
  // The state's secret sizes are not decrypted for this, and any live one may equal them.
  const secrets = await secretsOf(
    run(),
    { ...about, aliases: [], props: {}, provider: removal.provider },
    [now],
    group.locator,
  );
  const figures = { stored: shownSizes(group.sizes, secrets), live: shownSizes(now, secrets), forecast: 0 };
  // Otherwise the report's row is that of the group which takes its place.
  if (code === "removed") report.addFigures(about, { outcome: "removed", ...figures });
  if (now?.desired === 0) return [];
  const status = now || run().settings.onUnverified === "block" ? "violation" : "warning";
  return [{ about, size: 0, live: now?.desired, message: removalMessage(removal), secrets, status }];
}

const findingsOfAll = async (session: Session, removals: Removal[]) =>
  (await Promise.all(removals.map((removal) => findingsOf(session, removal)))).flat();

export const noLiveGroupRemoval: Definition = {
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  // A stack with nothing in AWS is spared the export.
  covers: (type) => /^(pulumi:providers:)?aws(-native)?(:|$)|^eks:/.test(type),

  async checkResource(session, resource) {
    const { host, run } = session;
    // The export runs while the engine carries on.
    if (host.mode === "preview") void run().state.get();
    return host.mode === "update" ? findingsOfAll(session, await removalsFrom(run(), resource)) : [];
  },

  // In `up` this hook runs after the deletion, when there is nothing left to read or to prevent.
  async checkStack(session, resources) {
    const run = session.run();
    if (run.mode !== "preview" || run.cli.flags().command === "other") return [];
    return findingsOfAll(
      session,
      await removalsOf(run, await session.preview(resources), [...session.program.values()]),
    );
  },
};
