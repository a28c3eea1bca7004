// The rules here are those that tests/e2e/pack/replacements.test.ts sees on the real engine and bridge.
import assert from "node:assert/strict";
import { UNKNOWN } from "../../core/model/values";
import { ASG, CIPHERTEXT, created, entry, fakeRun, found, shown, verdictOf } from "../support/core";

const AUTO = "web-0000000";
const base = { minSize: 1, maxSize: 40, desiredCapacity: 2, name: AUTO };
const hook = { initialLifecycleHooks: [{ name: "h" }] };
const explicit = { name: "a", __defaults: [] };
const ignoring = { ignoreChanges: ["desiredCapacity"] };
const seen = { order: "create-first", start: { min: 1, max: 40, desired: 30 } };

describe("a plan", () => {
  const table = {
    "updates in place": { is: "update" },
    "leaves out what --target does": { args: "up -t other", is: "left-out" },
    "does nothing under policy analyze": { mode: "analyze", is: "idle" },
    "replaces for an input of the provider's": { props: hook, is: "replace create-first 2" },
    "may replace for an unknown one": { props: { initialLifecycleHooks: UNKNOWN }, is: "update-or-replace" },
    "replaces for an unknown one beside a known one": {
      props: { initialLifecycleHooks: UNKNOWN, region: "eu-west-1" },
      stored: { outputs: { region: "us-east-1" } },
      is: "replace create-first 2",
    },
    "deletes first for a name that stays": {
      old: explicit,
      props: { name: "a", ...hook },
      is: "replace delete-first 2",
    },
    "deletes first for a name that changes": { old: explicit, props: { name: "b" }, is: "replace delete-first 2" },
    "creates first when told to": {
      old: explicit,
      props: { name: "b" },
      as: { deleteBeforeReplace: false },
      is: "replace create-first 2",
    },
    "creates first when a prefix gives way to an auto-name": {
      old: { name: undefined, __defaults: [] },
      stored: { id: "p1", outputs: { name: "p1" } },
      props: { name: "web-1111111" },
      is: "replace create-first 2",
    },
    "fails on a taken name under --replace": {
      old: explicit,
      props: { name: "a" },
      args: "up --replace **",
      is: "replace name-taken 2",
    },
    "keeps the old group under retainOnDelete": {
      stored: { retainOnDelete: true },
      props: hook,
      is: "replace retained 2",
    },
    "takes a new auto-name for a deletion that came first": {
      props: { name: "web-1111111" },
      is: "replace deleted-with-dependency 2",
    },
    "or for --replace, where the flags are unseen": {
      props: { name: "web-1111111" },
      args: null,
      is: "replace create-first 2",
    },
    "cannot see an ignored start": { props: hook, as: ignoring, is: "replace create-first hidden" },
    "sees it for a taint": { stored: { taint: true }, as: ignoring, is: "replace create-first 2" },
    "takes it from the preview before": {
      props: hook,
      as: ignoring,
      previewed: seen,
      is: "replace create-first 30",
    },
    "takes it from the planned outputs": {
      ...{ mode: "preview", as: ignoring, planned: created({ ...base, name: "web-1111111", desiredCapacity: 7 }) },
      is: "replace create-first 7",
    },
    "believes a preview that keeps the id": {
      mode: "preview",
      props: hook,
      planned: { ...base, id: AUTO },
      is: "update",
    },
    "replaces for a watched input": {
      stored: { replaceOnChanges: ["maxSize"] },
      props: { maxSize: 50 },
      is: "replace create-first 2",
    },
    "unless the preview kept it": {
      stored: { replaceOnChanges: ["maxSize"] },
      props: { maxSize: 50 },
      previewed: "in-place",
      is: "update",
    },
    "doubts a watched path that it cannot follow": {
      stored: { replaceOnChanges: ["tags[*].key"] },
      props: { tags: [{}] },
      is: "update-or-replace",
    },
    "doubts a trigger": { stored: { replacementTrigger: 0 }, is: "update-or-replace" },
    "doubts a secret that it cannot decrypt": {
      old: { namePrefix: CIPHERTEXT },
      props: { namePrefix: "p" },
      is: "update-or-replace",
    },
    "replaces for another provider on an old CLI": {
      minor: 125,
      as: { provider: { urn: "a::b::c::d", props: {} } },
      is: "replace create-first 2",
    },
    "but not on a new one": { as: { provider: { urn: "a::b::c::d", props: { region: "us-east-1" } } }, is: "update" },
    "doubts another provider whose region it is not shown": {
      as: { provider: { urn: "a::b::c::d", props: {} } },
      is: "update-or-replace",
    },
  };
  for (const [title, { old, stored, props, as, planned, is, ...given }] of Object.entries(table)) {
    it(title, async () => {
      const state = [entry(ASG, { ...base, __defaults: ["name"], ...old }, stored)];
      const run = fakeRun({ state, live: { "*": found(30) }, ...given });
      const { action, replacement, program } = (await verdictOf(run, shown(ASG, { ...base, ...props }, as), planned))
        .plan;
      const order = replacement.cascade ? "deleted-with-dependency" : replacement.order;
      assert.equal(action === "replace" ? `${action} ${order} ${program.desired}` : action, is);
    });
  }

  it("forecasts the lower size when it is not known whether the run refreshes", async () => {
    const run = fakeRun({ state: [entry(ASG, { ...base, maxSize: 20 })], args: null, live: { "*": found(10, 1, 20) } });
    assert.equal((await verdictOf(run, shown(ASG, { ...base, maxSize: 5 }))).size, 2);
  });
});
