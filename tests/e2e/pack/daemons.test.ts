// A daemon has no count to lower, but it loses its tasks when it is removed or replaced.
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { service } from "../../support/programs";

const daemon = (props) => (name) => service(name, { count: null, schedulingStrategy: "DAEMON", ...props });
const waiting = { waitForSteadyState: true };
const codeDeploy = { count: 15, deploymentController: { type: "CODE_DEPLOY" } };
const BLUE_GREEN = /to 0[^]*Fix: undo the edit, add the new service beside this one/;

const table = {
  untouched: { before: daemon(), after: daemon({ taskDefinition: "app:2" }) },
  removed: { before: daemon(), after: () => undefined, says: /be deleted with its 15 tasks/ },
  "deleted-first": {
    before: daemon({ name: "agent" }),
    after: daemon({ name: "agent", launchType: "EXTERNAL" }),
    says: /from 15 tasks to 0[^]*Fix: remove the explicit name .*, and set waitForSteadyState: true\./,
    fixed: daemon({ launchType: "EXTERNAL", ...waiting }),
  },
  "becomes-one": {
    before: (name) => service(name, { name, count: 15 }),
    after: (name) => daemon({ name })(name),
    says: BLUE_GREEN,
  },
  "code-deploy": {
    before: (name) => service(name, codeDeploy),
    after: (name) => service(name, { ...codeDeploy, launchType: "FARGATE" }),
    says: BLUE_GREEN,
  },
};

describe("a service with 15 tasks, whose count is not what is at stake", () => {
  const bed = useBed();
  const cases = Object.entries(table);
  const program = (stageOf) => () => cases.forEach(([name, entry]) => stageOf(entry)(name));
  const edited = program(({ after }) => after);
  let preview, restore;

  before(async () => {
    await bed.deploy(program(({ before }) => before));
    for (const [name] of cases) bed.aws.scale(name, 15);
    restore = bed.snapshot();
    preview = await bed.preview(edited);
    await bed.deploy(edited);
  });

  for (const [name, { says }] of cases) {
    it(`${name} is blocked exactly if it loses them, and gets no command`, () => {
      const { message = "" } = preview.findings.find((finding) => finding.message.includes(`"${name}"`)) ?? {};
      assert.match(message, says ?? /^$/);
      assert.doesNotMatch(message, /`aws /);
      assert.equal(bed.aws.lowest.get(name), says ? 0 : 15);
    });
  }

  it("is counted", () => assert.match(preview.output, /checked 5 ECS resources: 3 shrinks, 1 removed, 1 safe/));

  it("gets no command where a replica would", async () => {
    restore();
    const run = await bed.preview(() => undefined);
    const about = (name) => run.findings.find(({ message }) => message.includes(`"${name}"`)).message;
    assert.doesNotMatch(about("removed"), /`aws /);
    assert.match(about("code-deploy"), /`aws ecs update-service/);
  });

  it("is replaced with no gap by the fix", async () => {
    restore();
    bed.aws.scale("deleted-first", 10);
    succeeded(await bed.previewAndUp(program(({ before, fixed }) => fixed ?? before)));
    assert.notEqual(bed.aws.of("deleted-first").name, "service/main/agent");
    assert.equal(bed.aws.lowest.get("deleted-first"), 10);
  });
});
