// The audit of a fleet with the everyday risks, and of one with each rarer fix.
import { asMarkdown } from "../../audit/output/documents";
import { asTable } from "../../audit/output/table";
import { auditGroup } from "../../audit/row";
import { groupsToAudit } from "../../audit/stored-groups";
import { fakeRun, found } from "../support/core";
import { asg, DENIED, nodeGroup, PROVIDER, service, stack, target, tasks } from "./groups";

const healthy = Array.from({ length: 18 }, (_, index) => [asg({ name: `quiet-${index}`, ignores: true }), found(9)]);

/** Each stack has its groups, each with what AWS shows of it. */
const EVERYDAY = {
  "acme/shop/prod": [
    [nodeGroup(), found(38)],
    [nodeGroup({ name: "batch", ignores: true }), found(26)],
    [nodeGroup({ name: "gpu", inside: "eks:index:ManagedNodeGroup" }), found(6)],
    [asg(), found(14)],
    [service(), tasks(12)],
    [target(), tasks(12)],
  ],
  "acme/shop/staging": [
    [nodeGroup({ ignores: true }), found(5)],
    [asg({ inside: "eks:index:Cluster" }), found(4)],
    ...healthy.slice(1),
  ],
  "acme/search/prod": [
    [asg({ name: "indexers" }), found(20)],
    [service({ name: "query" }), tasks(8), "has a target elsewhere"],
  ],
};

const RARER = {
  "acme/shop/prod": [
    [asg({ ignores: true }), found(70, 50, 100)],
    [asg({ name: "tainted", ignores: true, stored: { taint: true } }), found(9)],
    [service({ name: "by-hand" }), tasks(5)],
    [service({ name: "in-awsx", inside: "awsx:ecs:FargateService" }), tasks(5), "has a target elsewhere"],
    [target(), { ...found(70, 2, 100), unit: "tasks" }],
    [stack(), found(9)],
    [nodeGroup(), DENIED],
  ],
};

async function auditOf(stacks) {
  const groups = [];
  for (const [name, members] of Object.entries(stacks)) {
    const state = [PROVIDER, ...members.map(([group]) => group.state)];
    const toAudit = await groupsToAudit(fakeRun({ mode: "analyze", state }));
    for (const [index, [, live, hasTarget]] of members.entries()) {
      const { aws } = fakeRun({ live: { "*": live }, hasTarget: Boolean(hasTarget) });
      groups.push(await auditGroup(aws, toAudit[index], { stack: name, file: null, excepted: false }));
    }
  }
  groups.sort((one, other) => other.loss - one.loss);
  return { stacks: Object.keys(stacks).length, groups, unreadable: [] };
}

export const AUDIT_CASES = {
  "27 groups, of which 9 are at risk": async () => asTable(await auditOf(EVERYDAY), 100),
  "the same, as Markdown": async () => asMarkdown(await auditOf(EVERYDAY)),
  "the rarer fixes": async () => asTable(await auditOf(RARER), 100),
  "nothing at risk": async () => asTable(await auditOf({ "acme/shop/dev": healthy }), 100),
};
