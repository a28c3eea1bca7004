import assert from "node:assert/strict";
import { removalMessage } from "../../core/output/removal-message";
import { survey } from "../../core/preview/survey";
import { removalsOf } from "../../core/removals/removals";
import { ASG, created, entry, fakeRun, found, shown, STACK, UNREADABLE, urnOf } from "../support/core";

const sizes = { minSize: 1, maxSize: 40, desiredCapacity: 2 };
const old = (rest) => entry(ASG, { ...sizes, name: "a" }, rest);
const kept = (id, as) => [shown(ASG, { ...sizes, name: id }, as), { ...sizes, id, name: id }];
const templateBody = (id) =>
  JSON.stringify({ Resources: { [id]: { Type: "AWS::AutoScaling::AutoScalingGroup", Properties: { MinSize: 1 } } } });
const child = { state: [old({ parent: urnOf("my:app") })] };

describe("removals", () => {
  const table = {
    "a group that stays": { program: [kept("a")] },
    "a group that is aliased": { program: [kept("a", { name: "next", aliases: [urnOf(ASG)] })] },
    "a group that is gone": {
      says: /^Auto Scaling group "web" is gone .* its 30 nodes.\nFix: if that is a mistake, put the group back/,
    },
    "one that only a refresh shows": { unseen: [kept("a")], says: /is gone from the program/ },
    "one that cannot be read": { live: { a: UNREADABLE }, says: /could not verify.*\nCause: it is down.\nFix: wait/ },
    "one that is retained": { state: [old({ retainOnDelete: true })] },
    "one that was only looked up": { state: [old({ external: true })] },
    "one that --target leaves out": { args: "preview -t other", unseen: [kept("a")] },
    "one that --target-dependents reaches": {
      ...child,
      args: "preview -t **my:app** --target-dependents",
      says: /is gone/,
    },
    "one that it does not": { ...child, args: "preview -t other --target-dependents" },
    "one that --exclude-dependents spares": { ...child, args: "preview --exclude **my:app** --exclude-dependents" },
    "a rename": {
      program: [[shown(ASG, sizes, { name: "next" }), created(sizes)]],
      says: /rename: "next" is new, and starts at 2.\nFix: .* aliases: \[\{ name: "web" \}\]\. If it is meant to be deleted/,
    },
    "a rename inside a template": {
      state: [entry(STACK, { name: "a", templateBody: templateBody("One") })],
      program: [[shown(STACK, { name: "a", templateBody: templateBody("Two") }), { id: "a" }]],
      says: /"One" in CloudFormation stack "web" is gone[^]*keep the logical id "One"/,
    },
    "no rename to a group that is imported": {
      program: [kept("b", { name: "next" })],
      says: /its 30 nodes.\nFix: if that is a mistake/,
    },
    "no rename to a new group in a template that was there before": {
      state: ["web", "other"].map((name) => entry(STACK, { name, templateBody: templateBody("One") }, { name })),
      program: [
        [shown(STACK, { name: "other", templateBody: templateBody("Two") }, { name: "other" }), { id: "other" }],
      ],
      says: /"web" is gone .*\nFix: if that is a mistake, put the group back/,
    },
    "an import of another group": {
      program: [kept("b")],
      says: /gives way .* its 30 nodes.\nFix: to keep it in AWS.* drain it/,
    },
    "one that an unfinished replacement has left, with the failed one": {
      state: [entry(ASG, { ...sizes, name: "b" }), old({ delete: true })],
      live: { a: found(30), b: { ...found(35), running: 0 } },
      says: /^[^\n]* is gone .* its 30 nodes.\nFix: .* --auto-scaling-group-name a [^\n]*$/,
    },
  };
  for (const [title, { program = [], unseen = [], says = /^$/, ...given }] of Object.entries(table)) {
    it(title, async () => {
      const run = fakeRun({ mode: "preview", args: "preview", state: [old()], live: { "*": found(30) }, ...given });
      const inputs = program.map(([resource]) => resource);
      const outputs = [...program, ...unseen].map(([resource, props]) => ({ ...resource, props }));
      const preview = await survey(run, outputs, new Map(inputs.map((resource) => [resource.urn, resource])));
      assert.match(
        (await removalsOf(run, preview, inputs, "no-shrink-below-live"))
          .map((removal) => removalMessage(removal))
          .join("\n\n"),
        says,
      );
    });
  }
});
