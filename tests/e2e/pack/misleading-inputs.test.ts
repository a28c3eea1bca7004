// Each input that a verdict reads is made ignored, and then unknown in the preview, on a running group that is updated and
// on one that is replaced. What the update then does to the group says whether it had to be blocked.
import assert from "node:assert/strict";
import { AUTOMATED, CASE_BY_CASE, succeeded, useBed } from "../../support/bed";
import { asg, later, nodeGroup, service, target } from "../../support/programs";
import { cliIsAtLeast, describeIf, isStandInProvider } from "../../support/tools";

const LIVE = 10;

const weighing = (weightedCapacity) => ({
  launchTemplate: {
    launchTemplateSpecification: { launchTemplateId: "lt-0a1" },
    overrides: [{ instanceType: "m5.large", weightedCapacity }],
  },
});
const hook = { name: "warm", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" };
const bothWays = (one, other) => [
  [one, other],
  [other, one],
];
const fromTo = (before, ...afters) => afters.map((after) => [before, after]);
const NAMES = [...fromTo("own", "other", undefined), ...fromTo(undefined, "own", undefined)];

/**
 * By itself each group is safe to update and to replace. Each input has its edits, from one value to another. An input
 * is given by its path, and `keys` has the helper's word for it where that differs.
 */
const KINDS = {
  ng: {
    declare: (name, props, opts) => nodeGroup(name, { desired: LIVE, ...props }, opts),
    replacing: { diskSize: 50 },
    keys: { "scalingConfig.minSize": "min", "scalingConfig.maxSize": "max", "scalingConfig.desiredSize": "desired" },
    inputs: {
      "scalingConfig.minSize": fromTo(1, 0, 15),
      "scalingConfig.maxSize": fromTo(20, 5, 30),
      "scalingConfig.desiredSize": bothWays(2, 12),
      instanceTypes: fromTo(["m5.large"], ["m6i.large"]),
      nodeGroupName: NAMES,
      version: fromTo("1.30", "1.31"),
    },
  },
  asg: {
    declare: (name, props, opts) => asg(name, { desired: LIVE, ...props }, opts),
    replacing: { initialLifecycleHooks: [hook] },
    keys: { minSize: "min", maxSize: "max", desiredCapacity: "desired" },
    inputs: {
      minSize: fromTo(1, 0, 15),
      maxSize: fromTo(20, 5, 30),
      desiredCapacity: bothWays(2, 12),
      waitForCapacityTimeout: [...bothWays("0", "5m"), ["0", undefined]],
      waitForElbCapacity: fromTo(LIVE, 3),
      desiredCapacityType: [...fromTo("units", "vcpu", "units"), [undefined, undefined]],
      mixedInstancesPolicy: [...fromTo(weighing("1"), weighing("4"), weighing("1")), [undefined, undefined]],
      name: NAMES,
    },
  },
  service: {
    declare: (name, props, opts) => service(name, { count: LIVE, waitForSteadyState: true, ...props }, opts),
    replacing: { launchType: "FARGATE" },
    keys: { desiredCount: "count" },
    inputs: {
      desiredCount: bothWays(2, 12),
      waitForSteadyState: [...bothWays(false, true), [true, undefined]],
      schedulingStrategy: fromTo("REPLICA", "REPLICA"),
      deploymentController: fromTo({ type: "ECS" }, { type: "EXTERNAL" }),
      name: NAMES,
    },
  },
  target: {
    declare(name, props, opts) {
      const dependsOn = service(name, { name, count: LIVE });
      target(name, { resourceId: `service/main/${name}`, ...props }, { ...opts, dependsOn });
    },
    inputs: { minCapacity: fromTo(1, 0), maxCapacity: fromTo(20, 5, 30) },
  },
};

const cases = Object.entries(KINDS).flatMap(([kind, { inputs, replacing }]) =>
  Object.entries(inputs).flatMap(([path, edits]) =>
    edits.flatMap((values, index) =>
      ["ignored", "unknown", ...(/name$/i.test(path) ? ["bracketed"] : [])].flatMap((disguise) =>
        (replacing ? ["updated", "replaced"] : ["updated"]).map((action) => {
          const name = [kind, path.split(".").at(-1), index, disguise, action].join("-");
          return { kind, path, values, disguise, action, name };
        }),
      ),
    ),
  ),
);

function declare({ kind, path, values, disguise, action, name }, isEdited) {
  const { keys = {}, replacing } = KINDS[kind];
  const given = values[isEdited ? 1 : 0];
  const value = given && /name$/i.test(path) ? `${name}-${given}` : given;
  const props = { [keys[path] ?? path]: isEdited && disguise === "unknown" ? later(value) : value };
  const opts = { ignoreChanges: { ignored: [path], bracketed: [`["${path}"]`] }[disguise] };
  KINDS[kind].declare(name, { ...props, ...(isEdited && action === "replaced" && replacing) }, opts);
}

// The JavaScript stand-in does not check the inputs again as the bridge does.
describeIf(!isStandInProvider && cliIsAtLeast(249))("an input that the pack is not shown", () => {
  const bed = useBed();
  const program = (isEdited) => () => cases.forEach((entry) => declare(entry, isEdited));
  const advisory = { enforcementLevel: "advisory" };
  const config = { all: "disabled", "no-shrink-below-live": advisory, "no-service-shrink-below-live": advisory };
  const options = { config, flags: ["--continue-on-error"], env: CASE_BY_CASE };
  const isFlagged = (run, name) => run.findings.some((finding) => finding.name === name);
  const harmed = new Set();
  const failed = new Set();
  let preview, unpreviewed, previewed;

  /** The stand-in AWS does not run fewer instances for another unit or a higher weight, as AWS would. */
  function countsOtherwise(name) {
    const { props } = [...bed.aws.resources.values()].findLast(({ owner }) => owner === name);
    return /"vcpu"|"weighted_capacity":"4"/.test(JSON.stringify(props));
  }

  before(async () => {
    await bed.deploy(program(false));
    for (const { name } of cases) bed.aws.scale(name, LIVE);
    const restore = bed.snapshot();
    unpreviewed = await bed.up(program(true), options);
    for (const { name } of cases) {
      const fails = unpreviewed.events.some((event) => event.resOpFailedEvent?.metadata.urn.endsWith(`::${name}`));
      if (bed.aws.lowest.get(name) < LIVE || countsOtherwise(name)) harmed.add(name);
      else if (fails) failed.add(name);
    }
    restore();
    preview = succeeded(await bed.preview(program(true), { config, flags: AUTOMATED }));
    previewed = await bed.up(program(true), { ...options, flags: [...options.flags, ...AUTOMATED] });
  });

  it("is harmful in some cases, and safe in others", () => {
    assert.ok(harmed.size > cases.length / 10 && harmed.size < cases.length / 2, `${harmed.size} of ${cases.length}`);
  });

  for (const { name, disguise } of cases) {
    it(name, () => {
      const flagged = [preview, previewed, unpreviewed].map((run) => isFlagged(run, name));
      const said = [preview, previewed, unpreviewed].map((run) => run.findings.find((it) => it.name === name)?.message);
      if (harmed.has(name)) assert.deepEqual(flagged, [true, true, true], said.join("\n\n"));
      else if (failed.has(name)) assert.ok(flagged[0] || flagged[1], "it fails halfway");
      else if (disguise === "ignored") assert.deepEqual(flagged.slice(0, 2), [false, false], said.join("\n\n"));
      else assert.ok(flagged[0] || !flagged[1], `it is blocked only halfway: ${said[1]}`);
    });
  }
});
