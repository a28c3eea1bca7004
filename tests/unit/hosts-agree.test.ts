// For random stored groups and live sizes, the audit, the pack, `pulumi policy analyze` and the transform tell one story.
// forecast-property.test.ts and tests/e2e hold that story to what a provider then does.
import fc from "fast-check";
import assert from "node:assert/strict";
import { groupsToAudit } from "../../audit/stored-groups";
import { riskOf } from "../../audit/risk";
import { withAutoscaler } from "../../core/advice/autoscaler";
import { adviceFor } from "../../core/advice/gather";
import { kinds } from "../../core/catalog";
import { OUTCOMES } from "../../core/model/codes";
import { findCure } from "../../core/model/fixes/search";
import { decide } from "../../core/model/keep/decide";
import { afterTransform } from "../../core/model/keep/after-transform";
import { ignoreList } from "../../transform/ignore-list";
import { situationOf } from "../../transform/observe";
import {
  ASG,
  entry,
  fakeRun,
  NO_INQUIRIES,
  NODE_GROUP,
  shown,
  STACK,
  UNREADABLE,
  urnOf,
  verdictOf,
} from "../support/core";
import { capacity } from "../support/templates";

const asg = ({ min, max, desired }) => ({ minSize: min, maxSize: max, desiredCapacity: desired });
const scaling = ({ min, max, desired }) => ({ scalingConfig: { minSize: min, maxSize: max, desiredSize: desired } });
const template = ({ min, max, desired }) =>
  capacity({ group: { MinSize: min, MaxSize: max, DesiredCapacity: desired } });

/** The props of each type for given sizes, and an edit of something that is no size. */
const TYPES = {
  [ASG]: { props: (sizes) => ({ name: "web-0000000", ...asg(sizes) }) },
  [NODE_GROUP]: { props: (sizes) => ({ clusterName: "c", nodeGroupName: "web-0000000", ...scaling(sizes) }) },
  "aws:ecs/service:Service": { props: ({ desired }) => ({ name: "web-0000000", desiredCount: desired }) },
  "aws:appautoscaling/target:Target": {
    props: ({ min, max }) => ({ resourceId: "service/c/web", minCapacity: min, maxCapacity: max }),
    otherEdit: { roleArn: "other" },
  },
  [STACK]: {
    props: (sizes) => ({ name: "web-0000000", templateBody: JSON.stringify(template(sizes)) }),
    otherEdit: { tags: { edited: "yes" } },
  },
};

const size = fc.integer({ min: 1, max: 9 });
const validSizes = fc.tuple(size, size, size).map((three) => {
  const [min, desired, max] = three.toSorted((a, b) => a - b);
  return { min, desired, max };
});
const story = fc.record({
  type: fc.constantFrom(...Object.keys(TYPES)),
  program: validSizes,
  inAws: validSizes,
  haveBoundsMoved: fc.boolean(),
  ignoredNames: fc.subarray(["min", "max", "desired"]),
  isTainted: fc.constantFrom(false, false, true),
  // EKS raises the size and the max of a node group's Auto Scaling group for a while, and goes on reporting its own.
  isUpgrading: fc.constantFrom(false, false, true),
});

const provider = { urn: urnOf("pulumi:providers:aws", "default"), type: "pulumi:providers:aws", inputs: {} };

/** One stored group and its live size, with a way to ask each host about it. */
function hostsOf({ type, program, inAws, haveBoundsMoved, ignoredNames, isTainted, isUpgrading }, reading = undefined) {
  const { props, otherEdit } = TYPES[type];
  const [{ rules, unit }] = kinds.get(type).groups(props(program), new Map());
  const ignoreChanges = ignoredNames.map((name) => rules.paths[name]).filter(Boolean);
  const ignored = rules.ignoredSizes(ignoreChanges);

  const bounds = haveBoundsMoved ? inAws : program;
  const desired = Math.min(Math.max(inAws.desired, bounds.min), bounds.max);
  const reported = rules.paths.max ? { ...bounds, desired } : { min: 0, max: Infinity, desired };
  const surge = isUpgrading && !haveBoundsMoved && type === NODE_GROUP ? 2 : 0;
  const sizes = { ...reported, max: reported.max + surge, desired: desired + surge };
  const live = reading ?? { status: "found", sizes, unit, ...(surge && { reported }) };

  const inputs = props(program);
  const id = inputs.resourceId ?? "web-0000000";
  const stateWith = (taint) => [
    provider,
    { ...entry(type, inputs, { id, ignoreChanges, taint, outputs: { roleArn: "own" } }), inputs },
  ];
  const pack = (args, shownProps, taint = false) =>
    verdictOf(
      fakeRun({ state: stateWith(taint), args, live: { "*": live } }),
      shown(type, shownProps, { ignoreChanges }),
    );

  // A refresh rewrites the old inputs, which the engine shows in the place of ignored ones.
  const refreshed = Object.fromEntries(
    Object.keys(program).map((name) => [name, (ignored[name] ? reported : program)[name]]),
  );
  const boundEdit = [{ max: 99 }, { min: 0 }].find((edit) => !ignored[Object.keys(edit)[0]]);

  /** What the transform's own code makes of a program with these sizes and this ignoreChanges. */
  async function transform(edited, own = ignoreChanges, args = "up") {
    const run = fakeRun({ state: stateWith(false), args });
    const state = await run.state.get();
    const sources = {
      run,
      state: { get: async () => state, decrypted: async (stored) => stored },
      aws: { read: async () => live },
    };
    const options = { ignoreChanges: own, replaceOnChanges: [], replaceWith: [], replacementTrigger: null };
    const declared = { ...shown(type, props(edited)), kind: kinds.get(type), options };
    return situationOf(sources, declared, state.resources.get(declared.urn));
  }
  return {
    sizes,
    reported,
    live,
    rules,
    ignored,
    boundEdit,
    transform,
    props,
    pack,
    async audit() {
      const [toAudit] = await groupsToAudit(fakeRun({ mode: "analyze", state: stateWith(isTainted) }));
      const situation = { ...toAudit, live };
      const autoscaler = rules.type === "service" ? { status: "elsewhere" } : undefined;
      return { ...riskOf(situation), situation, cure: () => findCure(withAutoscaler(situation, autoscaler)) };
    },
    analyze() {
      const run = fakeRun({ mode: "analyze", state: null, live: { "*": live } });
      return verdictOf(run, shown(type, inputs, { ignoreChanges }), { ...inputs, id });
    },
    packOnRefresh: () => pack("up --refresh", props(refreshed)),
    packOnEdit: () => pack("up", otherEdit ? { ...inputs, ...otherEdit } : props({ ...program, ...boundEdit })),
    packOnTaint: () => pack("up", inputs, true),
  };
}

/** The size below the live one that a run sends, if it does. */
const dropIn = ({ code, size, live }) =>
  ["shrinks", "refused"].includes(OUTCOMES[code]) && size < live.sizes.desired ? size : undefined;

/** The story of a user who has taken one step of a cure. */
function withStepTaken(given, { action, names, name, value, min = given.program.min }) {
  const { program, ignoredNames } = given;
  return {
    untaint: () => ({ ...given, isTainted: false }),
    "call-transform": () => ({ ...given, callsTransform: true }),
    ignore: () => ({ ...given, ignoredNames: [...ignoredNames, ...names] }),
    set: () => ({
      ...given,
      program: { ...program, min, [name]: value },
      ignoredNames: ignoredNames.filter((other) => other !== name),
    }),
  }[action]();
}

/** `check` gives a word for what it has seen, so that a generator which misses one of `expected` fails. */
async function forEveryStory(expected, check) {
  const seen = new Set();
  const property = fc.asyncProperty(story, async (given) => void seen.add(await check(given)));
  await fc.assert(property, { seed: 20261226, numRuns: Number(process.env.PROPERTY_RUNS ?? 1000) });
  seen.delete(undefined);
  assert.deepEqual([...seen].sort(), expected);
}

describe("the hosts", () => {
  it("the audit's size is the lowest that the pack forecasts for a refresh, an edit or a taint", () =>
    forEveryStory(["armed", "none", "stale"], async (given) => {
      const hosts = hostsOf(given);
      const verdicts = [await hosts.packOnRefresh(), await hosts.packOnEdit()];
      if (given.isTainted) verdicts.push(await hosts.packOnTaint());
      const drops = verdicts.map(dropIn).filter((drop) => drop !== undefined);
      const risk = await hosts.audit();
      assert.equal(risk.size, drops.length > 0 ? Math.min(...drops) : undefined);
      return risk.status;
    }));

  it("the audit calls a group armed if its taint shrinks it", () =>
    forEveryStory(["armed"], async (given) => {
      const hosts = hostsOf(given);
      if (!given.isTainted || dropIn(await hosts.packOnTaint()) === undefined) return undefined;
      return (await hosts.audit()).status;
    }));

  it("once the audit's cure is deployed, the pack forecasts no drop for a refresh, an edit or a taint", () =>
    forEveryStory(["call-transform", "ignore", "set", "untaint"], async (given) => {
      const hosts = hostsOf(given);
      const { status, cure } = await hosts.audit();
      if (status === "none") return undefined;
      const steps = cure();
      const cured = steps.reduce(withStepTaken, { ...given, inAws: hosts.reported, haveBoundsMoved: true });
      const after = hostsOf(cured, hosts.live);
      if (cured.callsTransform) {
        for (const args of ["up", "up --refresh"]) {
          const situation = await after.transform({ ...cured.program, ...after.boundEdit }, undefined, args);
          const { action, size } = decide(situation);
          assert.ok(action === "ignore" || size >= hosts.reported.desired, `${args}: ${action} ${size}`);
        }
        return "call-transform";
      }
      const verdicts = [await after.packOnRefresh(), await after.packOnEdit()];
      if (cured.isTainted) verdicts.push(await after.packOnTaint());
      assert.deepEqual(verdicts.map(dropIn).filter(Boolean), []);
      return steps[0].action;
    }));

  it("the audit says to copy the min exactly when the pack does, for a group above its max", () =>
    forEveryStory(["copy both", "raise"], async (given) => {
      const hosts = hostsOf({ ...given, ignoredNames: ["desired"], isTainted: false });
      const verdict = await hosts.packOnRefresh();
      if (dropIn(verdict) === undefined) return undefined;
      const { fix } = await adviceFor(fakeRun(), verdict, NO_INQUIRIES);
      const wayOf = (steps) => (steps.some(({ min }) => min !== undefined) ? "copy both" : "raise");
      assert.equal(wayOf((await hosts.audit()).cure()), wayOf(fix));
      return wayOf(fix);
    }));

  it("policy analyze calls a group armed exactly when the pack forecasts that a refresh shrinks it", () =>
    forEveryStory(["armed", "safe"], async (given) => {
      const hosts = hostsOf(given);
      const onRefresh = await hosts.packOnRefresh();
      const drop = onRefresh.code === "armed" ? onRefresh.size : dropIn(onRefresh);
      const { code, size } = await hosts.analyze();
      assert.deepEqual([OUTCOMES[code], size], drop === undefined ? ["safe", hosts.sizes.desired] : ["armed", drop]);
      return OUTCOMES[code];
    }));

  it("the transform sends the live size exactly when the pack forecasts that an edit sends an ignored one, or waits for it", () =>
    forEveryStory(["ignore", "send", "stop"], async (given) => {
      if (given.type !== ASG && given.type !== NODE_GROUP) return undefined;
      const ignoring = {
        ...given,
        haveBoundsMoved: false,
        ignoredNames: [...given.ignoredNames, "desired"],
      };
      const hosts = hostsOf(ignoring);
      if (hosts.sizes.desired <= given.program.desired) return undefined;
      const edited = { ...given.program, ...hosts.boundEdit };
      const { action, size, start } = decide(await hosts.transform(edited));
      const verdict = await hosts.packOnEdit();
      // An upgrade can lift a group above the max that the edit sends. No size keeps it then, so both refuse or neither does.
      if (hosts.sizes.desired > edited.max) {
        assert.equal(action === "stop", dropIn(verdict) !== undefined);
        return action;
      }
      assert.deepEqual(
        [action, size ?? start],
        [["sends-stale", "waits-in-vain"].includes(verdict.code) ? "send" : "ignore", hosts.sizes.desired],
      );
      return action;
    }));

  it("the pack finds no shrink in what the transform registers, however the program spells what it ignores", () =>
    forEveryStory(["ignore", "send", "stop"], async (given) => {
      if (given.type !== ASG && given.type !== NODE_GROUP) return undefined;
      const { paths } = kinds.get(given.type).rules;
      const own = given.ignoredNames.map((name) => paths[name].replace(/(\w+)$/, '["$1"]').replace(".[", "["));
      if (given.ignoredNames.length === 3) own.splice(0, 3, given.type === ASG ? "*" : "scalingConfig.*");
      const edited = { ...given.program, min: 0 };
      const situation = await hostsOf(given).transform(edited, own);
      const decision = decide(situation);
      if (decision.action === "stop") {
        assert.ok(situation.live.sizes.desired > given.program.max);
        return "stop";
      }

      const record = { latest: {}, earlier: {} };
      const registered = ignoreList(kinds.get(given.type), own, decision.action === "ignore", record);
      const ignoredNames = Object.keys(paths).filter((name) => registered.includes(paths[name]));
      const { pack, props } = hostsOf({ ...given, ignoredNames });
      const sizes = { ...edited, desired: decision.size };
      for (const name of ignoredNames) sizes[name] = given.program[name];
      const { code, plan } = await pack("up", props(sizes));
      assert.deepEqual([code, plan.ignored], ["keeps", afterTransform(situation).plan.ignored]);
      return decision.action;
    }));

  it("where the flags cannot be seen, the transform stops exactly when it would with a refresh or without one", () =>
    forEveryStory(["goes on", "stops"], async (given) => {
      if (given.type !== ASG && given.type !== NODE_GROUP) return undefined;
      const hosts = hostsOf({ ...given, ignoredNames: [...given.ignoredNames, "desired"] });
      const stopsUnder = async (args) =>
        decide(await hosts.transform(given.program, undefined, args)).action === "stop";
      const stops = await stopsUnder(null);
      assert.equal(stops, (await stopsUnder("up")) || (await stopsUnder("up --refresh")));
      if (stops)
        assert.notEqual(
          dropIn(await hosts.pack(null, hosts.props(given.program))) ?? dropIn(await hosts.packOnRefresh()),
          undefined,
        );
      return stops ? "stops" : "goes on";
    }));

  const readings = {
    missing: ["none", "absent"],
    unconfirmed: ["unverified", "unverified"],
    "other-account": ["unverified", "unverified"],
  };
  for (const [status, expected] of Object.entries(readings)) {
    it(`a group that is ${status} is ${expected[0]} in the audit and ${expected[1]} in the pack`, () =>
      forEveryStory([], async (given) => {
        const hosts = hostsOf(given, { ...UNREADABLE, status });
        assert.deepEqual([(await hosts.audit()).status, (await hosts.packOnEdit()).code], expected);
      }));
  }
});
