// Edits after which the desired sizes agree, while all that runs is stopped. Each is blocked, applied without the pack to
// see what it does, and then deployed with its fix. These also run on the released provider.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { aliasIn, obey } from "../../support/commands";
import { asg, service, target, under } from "../../support/programs";

const messagesOf = ({ findings }) => findings.map(({ message }) => message).join("\n");
const ignoreCount = { ignoreChanges: ["desiredCount"] };

describe("a replacement whose create does not wait", () => {
  const bed = useBed();
  const hooks = (name) => [{ name, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }];
  const table = {
    "launch-type": { edit: { launchType: "FARGATE" } },
    "cluster-arn": { edit: { cluster: "arn:aws:ecs:us-east-1:111111111111:cluster/main" } },
    group: { isGroup: true, edit: { initialLifecycleHooks: hooks("next") } },
  };
  const names = Object.keys(table);
  const program = (isEdited, waits) => () => {
    for (const [name, { isGroup, edit }] of Object.entries(table)) {
      const edited = isEdited && edit;
      if (isGroup) asg(name, { desired: 4, ...(!waits && { waitForCapacityTimeout: "0" }), ...edited });
      else service(name, { count: 4, ...(waits && { waitForSteadyState: true }), ...edited });
    }
  };
  const watch = () => names.forEach((name) => bed.aws.scale(name, 4));
  const lowest = () => names.map((name) => bed.aws.lowest.get(name));

  it("is blocked, keeps all that runs with the fix, and stops it all without", async () => {
    await bed.deploy(program(false));
    watch();
    for (const run of [await bed.preview(program(true)), await bed.up(program(true))]) {
      assert.notEqual(run.code, 0);
      assert.match(messagesOf(run), /from 4 (tasks|nodes) to 0/);
    }
    const fixes = (await bed.preview(program(true))).findings.map(({ message }) => /^Fix: (.*?)\. /m.exec(message)[1]);
    assert.deepEqual(fixes.sort(), [
      "set waitForSteadyState: true",
      "set waitForSteadyState: true",
      "take waitForCapacityTimeout out so that the provider waits for the new instances",
    ]);

    const keys = names.map((name) => bed.aws.of(name).key);
    succeeded(await bed.previewAndUp(program(true, true)));
    assert.deepEqual(lowest(), [4, 4, 4]);
    assert.ok(keys.every((key) => !bed.aws.groups.has(key)));

    watch();
    await bed.deploy(program(false), { flags: names.flatMap((name) => ["--replace", `**::${name}`]) });
    assert.deepEqual(lowest(), [0, 0, 0]);
  });
});

describe("a group that is drained, while 3 of its instances are protected from scale-in", () => {
  const bed = useBed();
  const askedForInstances = () => bed.aws.calls.some(({ params }) => params.get("IncludeInstances") === "true");

  it("is neither removed nor replaced until those have ended", async () => {
    await bed.deploy(() => [asg("protected", { min: 0 }), asg("free", { min: 0 })]);
    bed.aws.scale("protected", 9, { protectedCount: 3 });
    await bed.preview(() => [asg("protected", { min: 0 }), asg("free", { min: 0 })]);
    assert.equal(askedForInstances(), false);
    const { findings } = await bed.preview(() => undefined);
    for (const name of ["protected", "free"]) {
      obey(bed.aws, name, findings.find(({ message }) => message.includes(`"${name}" is gone`)).message);
    }
    assert.equal(bed.aws.lowest.get("protected"), 3);

    const blocked = await bed.preview(() => undefined);
    assert.equal(blocked.findings.length, 1);
    assert.match(
      messagesOf(blocked),
      /"protected" is gone .* its 3 nodes.\n.*lift that protection.\nFix: .* drain it with `aws /,
    );
    const replaced = await bed.preview(() => asg("protected", { min: 0, desired: 0, namePrefix: "next-" }));
    assert.match(replaced.about("protected"), /from 3 nodes to 0[^]*Fix: set desiredCapacity to 3 in the program\./);

    bed.aws.scale("protected", 0, { protectedCount: 0 });
    succeeded(await bed.preview(() => undefined));
    bed.aws.scale("protected", 3, { desired: 0, protectedCount: 3 });
    await bed.deploy(() => undefined);
    assert.equal(bed.aws.lowest.get("protected"), 0);
  });
});

describe("a replacement of a group whose instances are protected from scale-in", () => {
  const bed = useBed();
  const initialLifecycleHooks = [{ name: "next", lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING" }];
  const program = (edit, desired) => () => {
    keepLiveSize({ except: ["plain"] });
    for (const name of ["plain", "kept"]) asg(name, { ...edit, desired: desired[name] });
  };

  it("starts the new group at their number by the fix, with the transform and without", async () => {
    const desired = { plain: 6, kept: 6 };
    await bed.deploy(program({}, desired));
    for (const name of ["plain", "kept"]) bed.aws.scale(name, 11, { desired: 6, protectedCount: 11 });
    const run = await bed.preview(program({ initialLifecycleHooks }, desired));
    for (const name of ["plain", "kept"]) {
      desired[name] = Number(/from 11 nodes to 6[^]*Fix: set desiredCapacity to (\d+) in/.exec(run.about(name))[1]);
    }
    succeeded(await bed.previewAndUp(program({ initialLifecycleHooks }, desired)));
    assert.deepEqual([desired.plain, bed.aws.lowest.get("plain"), bed.aws.lowest.get("kept")], [11, 11, 11]);
  });
});

describe("a service and its scalable target that move into a component", () => {
  const bed = useBed();
  const program =
    ({ isMoved = true, ofService = undefined, ofTarget = undefined, hasTarget = true }) =>
    () => {
      const home = isMoved ? under("team:index:App", "app") : {};
      const api = service("api", {}, { ...ignoreCount, ...home, aliases: ofService });
      const resourceId = pulumi.interpolate`service/main/${api.name}`;
      if (hasTarget) target("scaling", { resourceId }, { ...home, aliases: ofTarget });
    };
  const isScaled = () => bed.aws.targets.has(bed.aws.of("api").key);

  it("are blocked until both have their alias, since the service would lose its autoscaler", async () => {
    await bed.deploy(program({ isMoved: false }));
    succeeded(await bed.preview(program({ isMoved: false, hasTarget: false })));
    const ofService = aliasIn(messagesOf(await bed.preview(program({}))));
    for (const run of [await bed.up(program({ ofService })), await bed.preview(program({ ofService }))]) {
      assert.match(messagesOf(run), /target "scaling" would lose its autoscaler[^]*its scaling policies/);
      assert.ok(run.code !== 0 && isScaled());
    }
    const ofTarget = aliasIn(messagesOf(await bed.preview(program({ ofService }))));
    succeeded(await bed.previewAndUp(program({ ofService, ofTarget })));
    assert.ok(isScaled());

    // The same move, back again and without the target's alias.
    await bed.deploy(program({ isMoved: false, ofService: [{ type: "team:index:App$aws:ecs/service:Service" }] }));
    assert.ok(!isScaled());
  });
});
