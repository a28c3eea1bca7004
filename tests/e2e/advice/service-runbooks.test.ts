// Takes a fixed service and an autoscaled one through each runbook in docs/services.md, from the messages that link to it.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { obey } from "../../support/commands";
import { blockIn, sectionsOf } from "../../support/pages";
import { service, SERVICE_POLICY } from "../../support/programs";

const sections = sectionsOf("services.md");

describe("the runbook to", () => {
  const bed = useBed();
  const sizes = () => [bed.aws.size("fixed"), bed.aws.size("api")];
  const targetOfApi = () => bed.aws.targets.get(bed.aws.of("api").key);

  /** `fixed` and `api` are the services' props, and null for one that is gone. `bounds` is an edit of the target's. */
  let now = { fixed: { name: "fixed", desiredCount: 3 }, api: { name: "api", desiredCount: 40 }, bounds: undefined };

  function program({ fixed, api, bounds }) {
    return () => {
      keepLiveSize();
      if (fixed) service("fixed", fixed);
      if (api && !bounds) service("api", api);
      if (!api || !bounds) return;
      const source = blockIn(sections.get("give-a-service-an-autoscaler")).replace(/minCapacity[^}]*/, bounds);
      new Function("aws", "pulumi", "args", source)(aws, pulumi, { cluster: "main", taskDefinition: "app:1", ...api });
    };
  }
  const BOUNDS = "minCapacity: 2, maxCapacity: 60";
  const edited = ({ fixed = {}, api = {}, bounds = now.bounds }) => ({
    fixed: fixed && { ...now.fixed, ...fixed },
    api: api && { ...now.api, ...api },
    bounds,
  });

  async function deploy(edit, flags = []) {
    now = edited(edit);
    return succeeded(await bed.previewAndUp(program(now), { flags }));
  }

  async function blocked(edit, runbook) {
    const { findings } = await bed.preview(program(edited(edit)));
    const messages = findings.filter(({ policy }) => policy === SERVICE_POLICY).map(({ message }) => message);
    assert.equal(messages.length, 2);
    for (const message of messages) {
      assert.ok(message.includes(`See docs/services.md#${runbook},`), message);
      assert.doesNotMatch(message, /group/);
    }
    return messages;
  }

  async function stopBoth() {
    const [[, count], [, bounds]] = sections.get("stop-a-service").matchAll(/^\| \w+ +\| `(.*?)` +\|$/gm);
    const edit = { fixed: new Function(`return { ${count} }`)(), bounds };
    const messages = await blocked(edit, "stop-a-service");
    bed.waive(...messages.map((message) => ({ ...JSON.parse(message.split("\n").at(-1)), reason: "An incident" })));
    await deploy(edit);
    bed.waive();
    assert.deepEqual(sizes(), [0, 0]);
  }

  before(() => bed.deploy(program(now)));

  it("give a service an autoscaler", async () => {
    await deploy({ api: { desiredCount: 2 }, bounds: BOUNDS });
    assert.deepEqual([sizes(), targetOfApi()], [[3, 40], { min: 2, max: 60 }]);
  });

  it("stop a service, to which a count of 0 points, and bring it back", async () => {
    const warned = await bed.preview(program(edited({ api: { desiredCount: 0 } })));
    assert.match(warned.said("api"), /min and max of its scalable target to 0\. See docs\/services.md#stop-a-service/);
    await stopBoth();
    await deploy({ fixed: { desiredCount: 3 }, bounds: BOUNDS });
    assert.deepEqual(sizes(), [3, 2]);
  });

  it("keep a change in the console", async () => {
    bed.aws.scale("fixed", 5);
    bed.aws.scale("api", 70);
    Object.assign(targetOfApi(), { max: 80 });
    const run = await deploy({ fixed: { desiredCount: 5 }, bounds: BOUNDS.replace("60", "80") }, ["--refresh"]);
    assert.deepEqual([sizes(), run.warnings], [[5, 70], []]);
  });

  it("undo a change in the console", async () => {
    bed.aws.scale("fixed", 9);
    obey(bed.aws, "fixed", succeeded(await bed.preview(program(now))).said("fixed"));
    assert.equal(bed.aws.size("fixed"), 5);
    bed.aws.scale("fixed", 0);
    Object.assign(targetOfApi(), { max: 100 });
    await deploy({}, ["--refresh"]);
    assert.deepEqual([sizes(), targetOfApi().max], [[5, 70], 80]);
  });

  it("replace a service", async () => {
    bed.aws.scale("fixed", 5);
    bed.aws.scale("api", 30);
    const replacing = { launchType: "FARGATE" };
    const messages = await blocked({ fixed: replacing, api: replacing }, "replace-a-service");
    assert.match(messages.join(), /another name in AWS, and the scalable target "api" must follow/);
    const safely = { ...replacing, waitForSteadyState: true, name: undefined };
    await deploy({ fixed: safely, api: safely });
    assert.deepEqual([bed.aws.lowest.get("fixed"), bed.aws.lowest.get("api")], [5, 30]);
    assert.notEqual(bed.aws.of("api").name, "service/main/api");
    assert.deepEqual([...bed.aws.targets.keys()], [bed.aws.of("api").key]);
  });

  it("take the autoscaler off a service, which one change does not do", async () => {
    const restore = bed.snapshot();
    const autoscaled = now;
    bed.aws.scale("api", 9);
    const grown = bed.snapshot();
    const atOnce = await deploy({ api: { desiredCount: 6 }, bounds: null });
    assert.deepEqual([bed.aws.size("api"), atOnce.said("api")], [9, ""]);

    grown();
    await deploy({ api: { desiredCount: 9 }, bounds: null });
    assert.deepEqual([bed.aws.size("api"), bed.aws.targets.size], [9, 0]);
    const lower = { api: { desiredCount: 6 } };
    const message = (await bed.preview(program(edited(lower)))).about("api", SERVICE_POLICY);
    bed.waive({ ...JSON.parse(message.split("\n").at(-1)), reason: "It needs fewer" });
    await deploy(lower);
    assert.equal(bed.aws.size("api"), 6);
    bed.waive();
    restore();
    now = autoscaled;
  });

  it("retire a service", async () => {
    await blocked({ fixed: null, api: null }, "retire-a-service");
    await stopBoth();
    await deploy({ fixed: null, api: null });
    assert.deepEqual([sizes(), bed.aws.targets.size], [[undefined, undefined], 0]);
  });
});
