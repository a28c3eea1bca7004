// One decision of the transform for each kind of message.
import assert from "node:assert/strict";
import { kinds } from "../../core/catalog";
import { decide } from "../../core/model/keep/decide";
import {
  decisionText,
  earlierGroupsText,
  faultText,
  namesakesText,
  noStateText,
  unmatchedText,
} from "../../transform/messages";
import { watchNewTargets } from "../../transform/new-targets";
import { situationOf } from "../../transform/observe";
import { fakeRun, found } from "../support/core";
import { asg, nodeGroup, PROVIDER, scaling, service, target, tasks } from "./groups";

const FAILED = {
  status: "unreadable",
  cause: "autoscaling:DescribeAutoScalingGroups failed",
  remedy: "let its provider make that call",
};
const said = (desired, max = 40) => ({
  stored: { ignoreChanges: [`capacityGuardDesired_${desired}`, `capacityGuardMax_${max}`] },
});
const outgrown = found(45, 1, 60);

/** By the cause of the stop, or by the notice. A group runs 30 unless its case says otherwise. */
const DECISIONS = {
  unreadable: { group: asg(said(2)), live: FAILED },
  bounds: { group: nodeGroup({ ...said(2), edit: scaling({ max: 50 }) }), live: FAILED },
  edit: { group: asg({ ...said(2), edit: { desiredCapacity: 5 } }), live: FAILED },
  replacement: {
    group: nodeGroup({ ...said(2), edit: { instanceTypes: ["m6i.xlarge"] } }),
    live: FAILED,
    language: "python",
  },
  gone: { group: asg({ ...said(2), edit: { desiredCapacity: 5 } }), live: { status: "missing" } },
  "above-max": { group: nodeGroup({ ...said(2), edit: scaling({ min: 2 }) }), live: outgrown },
  "may-be-replaced": { group: asg(said(2)), live: outgrown, replaceOnChanges: ["tags"] },
  "stale-state": {
    group: nodeGroup({ ...said(2), edit: scaling({ max: 50 }) }),
    replaceOnChanges: ["scalingConfig.desiredSize"],
  },
  "edit-not-sent": { group: asg({ ...said(2), was: { desiredCapacity: 35 } }) },
  "raise-would-delete": {
    group: asg({ ...said(2), edit: { desiredCapacity: 35 }, deleteBeforeReplace: true }),
    replaceOnChanges: ["desiredCapacity"],
  },
  "not-lowered": { group: nodeGroup({ ...said(10), was: scaling({ desired: 10 }), edit: scaling({ desired: 5 }) }) },
  "raise-not-recorded": { group: asg({ edit: { desiredCapacity: 35 } }) },
  "sent-after-upgrade": {
    group: nodeGroup({ ...said(2), was: { version: "1.30" }, edit: { version: "1.31", ...scaling({ max: 50 }) } }),
  },
  "above-count": { group: service(said(2)), live: tasks(12) },
  "count-not-its-own": { group: service({ ...said(2), edit: { desiredCount: 0 } }), live: tasks(12) },
  "count-restored": { group: service(said(2)), live: tasks(0), args: "up --refresh" },
};

function declaredOf({ resource }, replaceOnChanges = []) {
  const { ignoreChanges, deleteBeforeReplace } = resource;
  const options = {
    ignoreChanges,
    replaceOnChanges,
    replaceWith: [],
    replacementTrigger: null,
    ...(deleteBeforeReplace && { deleteBeforeReplace }),
  };
  return { ...resource, kind: kinds.get(resource.type), options };
}

async function printedFor(topic, { group, live = found(30), replaceOnChanges, args = "up", language }) {
  const run = fakeRun({ state: [PROVIDER, group.state], args, language });
  const state = { get: run.state.get, decrypted: async (stored) => stored };
  const sources = { run, state, aws: { read: async () => live } };
  const declared = declaredOf(group, replaceOnChanges);
  const self = (await state.get()).resources.get(declared.urn);
  const situation = await situationOf(sources, declared, self);
  const decision = decide(situation);
  assert.equal(decision.cause ?? decision.notice, topic);
  return decisionText(sources, { declared, self, situation }, decision);
}

async function printedForNewTarget(mode) {
  let printed;
  const print = (...args) => (printed = args.at(-1));
  const newTargets = watchNewTargets(fakeRun({ mode }), { log: print, stopRun: print });
  await newTargets.noteTarget({ ...declaredOf(target()), dependsOn: [service().resource.urn] });
  await newTargets.noteLowering({ service: declaredOf(service()), from: 12, to: 2, secrecy: {} });
  return printed;
}

export const TRANSFORM_CASES = {
  ...Object.fromEntries(Object.entries(DECISIONS).map(([topic, entry]) => [topic, () => printedFor(topic, entry)])),
  "a new target and a lower count, in a preview": () => printedForNewTarget("preview"),
  "the same, in an update": () => printedForNewTarget("update"),
  "a group before the call": () => earlierGroupsText([{ name: "workers" }]),
  "no state": () => noStateText("`pulumi stack export` failed; run it to see why"),
  "a pattern that matches nothing": () => unmatchedText("wrokers", "group"),
  "namesakes on an old CLI": () => namesakesText(declaredOf(nodeGroup())),
  "a fault": () => faultText(declaredOf(nodeGroup())),
};
