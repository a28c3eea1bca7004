import assert from "node:assert/strict";
import { UNKNOWN } from "../../core/model/values";
import { ASG, created, entry, fakeRun, found, shown, UNREADABLE, urnOf, verdictOf } from "../support/core";

const sizes = { minSize: 1, maxSize: 40, desiredCapacity: 2 };
const arn = "arn:aws:autoscaling:eu-west-1:222222222222:group";
const stored = [entry(ASG, { ...sizes, name: "old" }, { outputs: { arn } })];
const confirmed = { isStateConfirmed: true, replaced: new Map() };

describe("finding a group", () => {
  const table = {
    "by its stored name, in the place of its stored ARN": {
      ...{ state: stored, props: { name: "new" }, live: { old: found(9) } },
      ...{ reads: { name: "old", region: "eu-west-1", account: "222222222222" }, is: "found" },
    },
    "through its alias": {
      ...{ state: stored, as: { name: "renamed", aliases: [urnOf(ASG)] }, live: { old: found(9) } },
      ...{ reads: { name: "old" }, is: "found" },
    },
    "that is stored and cannot be read": {
      state: stored,
      live: { old: UNREADABLE },
      reads: { name: "old" },
      is: "unreadable",
    },
    "that the state lacks, in case it is an import": {
      props: { name: "a" },
      live: { a: found(9) },
      reads: { name: "a" },
      is: "found",
    },
    "that the state lacks, and that may be an import while AWS cannot be read": {
      props: { name: "a" },
      live: { a: UNREADABLE },
      reads: { name: "a" },
      is: "unreadable",
    },
    "that a confirmed state lacks, with no call": {
      props: { name: "a" },
      planned: created({}),
      overview: confirmed,
      is: "missing",
    },
    "that the state lacks and a preview shows to exist": {
      ...{ planned: { id: "b", name: "b" }, live: { b: UNREADABLE } },
      ...{ reads: { name: "b" }, is: "unreadable" },
    },
    "that an import has put in the stored one's place": {
      ...{ state: stored, planned: { id: "b", name: "b" }, live: { old: found(9) } },
      ...{ reads: { name: "b" }, is: "missing" },
    },
    "without a state, by its own name": {
      state: null,
      props: { name: "a" },
      live: { a: UNREADABLE },
      reads: { name: "a" },
      is: "unreadable",
    },
    "without a state or a name": { state: null, props: { namePrefix: "a" }, is: "unreadable" },
    "without a state, a name or an id": {
      state: null,
      props: { namePrefix: "a" },
      planned: created({}),
      is: "missing",
    },
    "that is new, in a region that is not known": { props: { name: "a", region: UNKNOWN }, is: "missing" },
    "by its own name when only that is in AWS, which shows the state to be another's": {
      ...{ state: stored, props: { name: "new" }, live: { new: found(9) } },
      ...{ reads: { name: "new" }, is: "found", warns: true },
    },
  };
  for (const [title, { props, as, planned, overview, reads, is, warns = false, ...given }] of Object.entries(table)) {
    it(title, async () => {
      const run = fakeRun(given);
      const { live } = await verdictOf(run, shown(ASG, { ...sizes, ...props }, as), planned, overview);
      const last = run.reads.at(-1);
      const place = last && { ...last, ...last.locator };
      assert.deepEqual(place && Object.fromEntries(Object.keys(reads ?? place).map((key) => [key, place[key]])), reads);
      assert.deepEqual([live.status, run.state.error() !== undefined], [is, warns]);
    });
  }
});
