import { aboutOf } from "../core/model/resource";
import { removalMessage } from "../core/output/messages";
import { removalsOf } from "../core/removals";
import type { Definition, Finding } from "./adapter";

export const noLiveGroupRemoval: Definition = {
  name: "no-live-group-removal",
  displayName: "No removal of a group that has nodes",
  description: "A group should be drained before it is removed from the program.",
  enforcementLevel: "advisory",
  severity: "high",
  remediationSteps: "For a rename, add aliases. Otherwise drain the group, or deploy it with retainOnDelete first.",
  // A stack with nothing in AWS is spared the export.
  covers: (type) => /^(pulumi:providers:)?aws(-native)?(:|$)|^eks:/.test(type),

  checkResource({ host, run }) {
    // The export runs while the engine carries on.
    if (host.mode === "preview") void run().state.get();
    return [];
  },

  // In `up` this hook runs after the deletion, when there is nothing left to read or to prevent.
  async checkStack(session, resources) {
    const run = session.run();
    if (run.mode !== "preview" || run.cli.flags().command === "other") return [];
    const removals = await removalsOf(run, await session.preview(resources), [...session.program.values()]);
    return removals.flatMap((removal): Finding[] => {
      const { code, group, live } = removal;
      if (live.kind === "missing") return [];
      const about = aboutOf(group.resource, group.part);
      // Otherwise the report's row is that of the group which takes its place.
      if (code === "removed") session.report.addFigures(about, "removed", live, 0);
      if (live.kind === "found" && live.sizes.desired === 0) return [];
      const blocks = live.kind === "found" || run.settings.onUnverified === "block";
      return [{ about, size: 0, message: removalMessage(removal), status: blocks ? "violation" : "warning" }];
    });
  },
};
