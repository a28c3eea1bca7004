// The transform's decision, without the CLI. What each decision does to a group is held to the engine in tests/e2e.
import assert from "node:assert/strict";
import { nodeGroup } from "../../core/kinds/node-group";
import { lastApplied, readRecord, recordEntries } from "../../core/model/program-record";
import { decide } from "../../core/model/keep/decide";
import { covers } from "../../core/model/property-path";
import { ignoreList } from "../../transform/ignore-list";

const sizes = { min: 1, max: 40, desired: 2 };
const running = (desired, rest = {}) => ({ status: "found", sizes: { min: 1, max: 40, desired, ...rest } });
const GONE = { status: "missing" };
const UNREADABLE = { status: "unreadable" };
const NOT_KNOWN = { status: "unreadable", isKnownInUpdate: true };
const ACTIONS = { forced: "replace", certain: "replace", possible: "update-or-replace", none: "update" };

/** A node group that is stored at 1 to 40 with a size of 2, runs 23, and is not edited. */
function situation({ program, said, inputs, outputs, ignored, live = running(23), ...inPlan }) {
  const { replacement = "none", deletesFirst, changesUnit, isSizeWatched, isFrozen } = inPlan;
  return {
    plan: {
      rules: nodeGroup.rules,
      sends: nodeGroup.rules.sends,
      ignoredFrom: nodeGroup.rules.ignoredFrom,
      refresh: "no",
      ...inPlan,
      action: ACTIONS[replacement],
      replacement: {
        isForced: replacement === "forced",
        order: deletesFirst ? "delete-first" : "create-first",
      },
      program: { ...sizes, ...program },
      transform: { isSizeWatched, isFrozen },
      ignored: { min: false, max: false, ...ignored },
      counting: { unit: changesUnit ? "vcpu" : undefined },
    },
    said: { desired: 2, max: 40, ...said },
    stored: { inputs: { ...sizes, ...inputs }, outputs: { ...sizes, ...outputs } },
    live,
  };
}

const outgrown = { live: running(45, { max: 60 }) };
const noRecord = { said: { desired: undefined, max: undefined } };
/** A service with no scalable target, whose program has said 3 and which runs 3. */
const fixed = {
  scalableTarget: "none",
  sends: "changed",
  said: { desired: 3 },
  outputs: { desired: 3 },
  live: running(3),
};
const minEdited = { program: { min: 2 } };

const table = {
  "no edit": [{}, "ignore 23"],
  "a possible replacement": [{ replacement: "possible" }, "ignore 23"],
  "a certain replacement": [{ replacement: "certain" }, "send 23"],
  "a certain replacement, when sending would itself replace": [
    { replacement: "certain", isSizeWatched: true },
    "ignore 23",
  ],
  "a forced replacement, even then": [{ replacement: "forced", isSizeWatched: true }, "send 23"],
  "a replacement of a group above its max": [{ replacement: "certain", ...outgrown }, "stop above-max"],
  "a possible replacement of such a group": [
    { replacement: "possible", ...outgrown },
    "ignore forbidden may-be-replaced",
  ],
  "a replacement with a cut max": [{ replacement: "certain", program: { max: 10 } }, "send 10"],
  "a program that ignores everything": [
    { isFrozen: true, replacement: "forced", program: { desired: 30 } },
    "ignore 23",
  ],

  "a raised max": [{ program: { max: 50 } }, "send 23"],
  "a min above the live size": [{ program: { min: 25 } }, "send 25"],
  "a cut max": [{ program: { max: 10 } }, "send 10"],
  "bounds that are not known yet": [{ program: { max: "unknown" } }, "send 23"],
  "the bounds of an ASG": [{ program: { max: 50 }, sends: "changed" }, "ignore 23"],
  "an edit of an ignored bound": [{ program: { max: 50 }, ignored: { max: true } }, "ignore 23"],
  "bounds, when sending would replace": [{ program: { max: 50 }, isSizeWatched: true }, "stop stale-state"],
  "the same with a refresh": [{ program: { max: 50 }, isSizeWatched: true, refresh: "yes" }, "ignore 23"],
  "a low max on a first run": [{ program: { max: 10 }, ...noRecord }, "stop above-max"],
  "an outgrown max, with no edit": [outgrown, "ignore forbidden"],
  "an outgrown max, with a new min": [{ ...outgrown, ...minEdited }, "stop above-max"],
  "an outgrown max that is raised too little": [{ ...outgrown, program: { max: 42 } }, "stop above-max"],
  "an outgrown max that a refresh makes an ASG send": [
    { ...outgrown, sends: "changed", refresh: "yes" },
    "stop above-max",
  ],
  "an outgrown max that is ignored": [{ ...outgrown, ...minEdited, ignored: { max: true } }, "stop stale-state"],
  "an outgrown max that is ignored and refreshed": [
    { ...outgrown, ...minEdited, ignored: { max: true }, refresh: "yes" },
    "send 45",
  ],
  "an ignored max that a replacement would drop": [
    { program: { min: 2, max: 10 }, ignored: { max: true }, replacement: "possible" },
    "stop stale-state",
  ],

  "a raised size": [{ program: { desired: 30 } }, "send 30"],
  "a size raised to less than the live one": [{ program: { desired: 5 } }, "ignore 23"],
  "a size raised with the min": [{ program: { min: 5, desired: 5 } }, "send 23"],
  "a size that is stated for the first time": [{ program: { desired: 30 }, said: { desired: "omitted" } }, "send 30"],
  "a size that is taken out": [{ program: { desired: undefined }, live: running(2) }, "ignore 2"],
  "a lowered size": [{ program: { desired: 1 } }, "ignore 23 not-lowered"],
  "a lowered size with a cut max": [{ program: { desired: 1, max: 10 } }, "send 10"],
  "a raise that would delete the group": [
    { program: { desired: 30 }, isSizeWatched: true, deletesFirst: true },
    "stop raise-would-delete",
  ],
  "a raise to the stale size": [{ program: { desired: 30 }, outputs: { desired: 30 } }, "stop edit-not-sent"],
  "that raise with a refresh": [{ program: { desired: 30 }, outputs: { desired: 30 }, refresh: "yes" }, "send 30"],
  "that raise with an ASG's min, which lifts the group": [
    { program: { min: 30, desired: 30 }, outputs: { desired: 30 }, sends: "changed" },
    "send 30",
  ],
  "a raise with no record": [{ program: { desired: 30 }, ...noRecord }, "ignore 23 raise-not-recorded"],
  "an old size with no record": [{ program: { desired: 30 }, inputs: { desired: 30 }, ...noRecord }, "ignore 23"],
  "another unit": [{ changesUnit: true }, "ignore"],
  "another unit and size": [{ changesUnit: true, program: { desired: 8 } }, "ignore"],

  "a first run whose new min raises the group": [
    {
      ...noRecord,
      program: { min: 4, max: 4, desired: 4 },
      outputs: { min: 3, max: 3, desired: 3 },
      live: running(3, { min: 3, max: 3 }),
    },
    "send 4",
  ],
  "a fixed service that is lowered": [fixed, "send 2"],
  "a fixed service that has grown": [{ ...fixed, live: running(9) }, "stop count-not-its-own"],
  "a fixed service that is stopped": [{ ...fixed, program: { desired: 3 }, live: running(0) }, "send 3"],
  "a fixed service that cannot be read": [{ ...fixed, live: UNREADABLE }, "stop edit"],
  "a service that ignores its count": [{ ...fixed, ignored: { desired: true } }, "ignore 3 not-lowered"],
  "a service with a target": [{ ...fixed, scalableTarget: "in-state" }, "ignore 3 not-lowered"],

  "a group that is gone": [{ live: GONE, outputs: { desired: 12 } }, "ignore 12"],
  "one that was below the program's size": [{ live: GONE, outputs: { desired: 1 } }, "ignore 2"],
  "one that awaits its replacement": [{ live: GONE, outputs: { desired: 50 }, replacement: "forced" }, "send 40"],
  "one whose size is raised": [{ live: GONE, program: { desired: 9 } }, "send 9 gone"],
  "a service that may be deleted": [
    { live: { ...running(0), mayBeDeleted: true }, outputs: { desired: 12 } },
    "ignore 12",
  ],

  "no reading, and no edit": [{ live: UNREADABLE }, "ignore forbidden unreadable"],
  "no reading, for bounds": [{ live: UNREADABLE, ...minEdited }, "stop bounds"],
  "no reading, for bounds under a refresh": [
    { live: UNREADABLE, ...minEdited, refresh: "yes" },
    "ignore forbidden unreadable",
  ],
  "no reading, for bounds that are not known yet": [{ live: UNREADABLE, program: { max: "unknown" } }, "send unknown"],
  "no reading, for a replacement": [{ live: UNREADABLE, replacement: "certain" }, "stop replacement"],
  "no reading, for a lowering": [{ live: UNREADABLE, program: { desired: 1 } }, "ignore forbidden unreadable"],
  "no reading, for an edit": [{ live: UNREADABLE, program: { desired: 30 } }, "stop edit"],
  "a provider that is not known yet": [{ live: NOT_KNOWN }, "ignore unknown"],
  "the same, for bounds": [{ live: NOT_KNOWN, ...minEdited }, "send unknown"],
};

describe("the transform's decision on", () => {
  for (const [title, [given, expected]] of Object.entries(table)) {
    it(`${title} is: ${expected}`, () => {
      const { action, size, start, cause, notice } = decide(situation(given));
      const words = [action, size ?? start ?? cause, notice].filter((word) => word !== undefined);
      assert.equal(words.join(" "), expected);
    });
  }
});

describe("the record of what the program said", () => {
  const record = { latest: { desired: 4, max: 40 }, earlier: { desired: 10, max: 40 } };

  it("keeps its stored spelling", () => {
    const entries = ["capacityGuardDesired_4", "capacityGuardEarlierDesired_10", "capacityGuardMax_40"];
    assert.deepEqual(recordEntries(record), entries);
    assert.deepEqual(JSON.parse(JSON.stringify(readRecord(["tags", ...entries]))), {
      ...record,
      earlier: { desired: 10 },
    });
    assert.equal(readRecord(["capacityGuardDesired_omitted"]).latest.desired, "omitted");
  });

  it("goes back to the earlier sizes after an update that failed", () => {
    assert.deepEqual([lastApplied(record, false).desired, lastApplied(record, true).desired], [4, 10]);
  });

  it("keeps a size that the failed update has set all the same", () => {
    assert.equal(lastApplied(record, true, 4).desired, 4);
  });

  it("opens version 2, and drops its waiting lowering", () => {
    const entries = ["capacityGuardDesired_2", "capacityGuardMax_40"];
    const stored = [...entries, "capacityGuardLoweredFrom_40", "capacityGuardEarlierLoweredFrom_30"];
    assert.deepEqual(recordEntries(readRecord(stored)), entries);
  });
});

describe("a group's own ignoreChanges", () => {
  const { min, max, desired } = nodeGroup.rules.paths;
  const sending = (own) =>
    ignoreList(nodeGroup, own, false, { latest: {}, earlier: {} }).filter(
      (entry) => !entry.startsWith("capacityGuard"),
    );

  it("are read as the engine reads them", () => {
    for (const entry of ["*", "scalingConfig", "scalingConfig.*", '["scalingConfig"]["desiredSize"]', desired]) {
      assert.ok(covers([entry], desired), entry);
    }
    for (const entry of [min, "desiredSize", "scalingConfig[0].desiredSize"])
      assert.ok(!covers([entry], desired), entry);
  });

  it("lose only the size in a run that sends it", () => {
    assert.deepEqual(sending(["labels", 'scalingConfig["desiredSize"]', max]), ["labels", max]);
    assert.deepEqual(sending(["scalingConfig"]), [min, max]);
  });
});
