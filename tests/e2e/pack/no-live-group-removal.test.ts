import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { succeeded, useBed } from "../../support/bed";
import { aliasIn } from "../../support/commands";
import { STACK, template } from "../../support/eks-fixtures";
import { ASG, asg, ignoreSize, nodeGroup, only, resource, service, under, urnOf } from "../../support/programs";
import { cliIsAtLeast, itIf } from "../../support/tools";

const POLICY = "no-live-group-removal";

describe(POLICY, () => {
  const bed = useBed();
  const bucket = () => resource("aws:s3/bucket:Bucket", "bucket", {});
  const kept = () => [bucket(), asg("kept", { desired: null })];
  const renamed = (opts) => () => {
    kept();
    nodeGroup("new-name", {}, { ...ignoreSize, ...opts });
    resource(STACK, "edited", { templateBody: template().replaceAll("NodeGroup", "Renamed") });
  };
  let run;

  before(async () => {
    await bed.deploy(() => {
      kept();
      asg("removed");
      asg("abroad", {}, { provider: new aws.Provider("abroad", { region: "eu-west-1" }) });
      asg("drained", { min: 0 });
      asg("retained", {}, { retainOnDelete: true });
      asg("already-gone");
      nodeGroup("old-name", {}, ignoreSize);
      resource(STACK, "stack", { templateBody: template() });
      resource(STACK, "edited", { templateBody: template() });
    });
    [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, owner === "drained" ? 0 : 10));
    bed.aws.remove(bed.aws.of("already-gone"));
    run = await bed.preview(renamed({}));
  });

  const messages = (result) =>
    Object.fromEntries(
      result.findings
        .filter(({ policy }) => policy === POLICY)
        .map(({ message }) => [/"([^"]+)" is gone/.exec(message)[1], message]),
    );

  it("blocks each removed group that has nodes", () => {
    assert.notEqual(run.code, 0);
    assert.deepEqual(Object.keys(messages(run)).sort(), ["abroad", "edited", "old-name", "removed", "stack"]);
    for (const message of Object.values(messages(run))) assert.match(message, /its 10 nodes/);
    assert.doesNotMatch(messages(run).removed, /rename/);
    assert.match(messages(run).removed, /See docs\/no-live-group-removal.md#how-to-fix/);
  });

  it("points a rename to aliases, which clear it", async () => {
    assert.match(messages(run).edited, /looks like a rename: "Renamed"[^]*keep the logical id "NodeGroup"/);
    assert.match(messages(run)["old-name"], /looks like a rename: "new-name"/);
    const fixed = await bed.preview(renamed({ aliases: aliasIn(messages(run)["old-name"]) }));
    assert.equal(messages(fixed)["old-name"], undefined);
  });

  it("names the same under --refresh, which shows the stack hook what is about to go", async () => {
    const refreshed = await bed.preview(renamed({}), { flags: ["--refresh"] });
    assert.deepEqual(messages(refreshed), messages(run));
  });

  it("is silent on what --target leaves out, and so is no-shrink-below-live", async () => {
    const targeted = await bed.preview(kept, { flags: [`-t${urnOf(ASG, "removed")}`] });
    assert.deepEqual(Object.keys(messages(targeted)), ["removed"]);
  });

  itIf(cliIsAtLeast(208))("is silent on what --exclude leaves out", async () => {
    const env = { PULUMI_OPTION_EXCLUDE: `${urnOf(ASG, "removed")},**::stack` };
    const excluding = await bed.preview(kept, { env, flags: ["--exclude", "**::old-name"] });
    assert.deepEqual(Object.keys(messages(excluding)).sort(), ["abroad", "edited"]);
  });

  it("blocks a program that declares nothing", async () => {
    const emptied = await bed.preview(() => undefined);
    assert.deepEqual(Object.keys(messages(emptied)).sort(), [
      "abroad",
      "edited",
      "kept",
      "old-name",
      "removed",
      "stack",
    ]);
    assert.notEqual(emptied.code, 0);
  });

  it("sees a stack's last group go, and can be waived", async () => {
    const waivers = [{ resource: "*d", reason: "moved to Karpenter" }];
    const result = await bed.preview(bucket, { config: only(POLICY, { waivers }) });
    assert.deepEqual(Object.keys(messages(result)).sort(), ["kept", "old-name", "stack"]);
    assert.notEqual(result.code, 0);
  });
});

describe("a group that leaves while its resource stays", () => {
  const bed = useBed();
  const OTHER = "222222222222";
  const sizeless = { max: 40, desired: null };
  const program = (edited) => () => {
    asg("swapped", { ...sizeless, name: edited ? "spare" : "first" }, edited ? { import: "spare" } : {});
    asg("halfway", { ...sizeless, name: "new-half" });
    const assumeRoles = edited ? [{ roleArn: `arn:aws:iam::${OTHER}:role/deploy` }] : undefined;
    asg("moved", sizeless, { provider: new aws.Provider("moving", { region: "us-east-1", assumeRoles }) });
    if (edited) return;
    asg("spare", { ...sizeless, name: "spare" }, { retainOnDelete: true });
    asg("old-half", { ...sizeless, name: "old-half" });
  };
  let run;

  before(async () => {
    await bed.deploy(program(false));
    ["swapped", "old-half", "moved"].forEach((name) => bed.aws.scale(name, 30));
    // As the engine leaves it when a replacement stops between the creation and the deletion.
    const state = await bed.state();
    const { resources } = state.deployment;
    const [old] = resources.splice(
      resources.findIndex(({ id }) => id === "old-half"),
      1,
    );
    resources.push({ ...old, urn: urnOf(ASG, "halfway"), delete: true });
    await bed.setState(state);
    run = await bed.preview(program(true));
  });

  it("is named when it moves to another account, though nothing else is edited", () => {
    assert.match(run.about("moved"), new RegExp(`it is in account 111111111111, but .* for account ${OTHER}`));
    assert.deepEqual([run.flagged(), run.warnings], [["moved"], []]);
  });

  it("passes as the old half of a replacement once the new half is as large", async () => {
    bed.aws.scale("halfway", 30);
    assert.equal((await bed.preview(program(true))).about("halfway", POLICY), "");
    bed.aws.scale("halfway", 29);
    assert.match((await bed.preview(program(true))).about("halfway", POLICY), /would shrink from 30 nodes to 29/);
  });

  it("is named when an import takes its place, or it awaits deletion, and a plain up then deletes both", async () => {
    assert.match(run.about("swapped", POLICY), /gives way to the group that its import option names.* its 30 nodes/);
    assert.match(run.about("halfway", POLICY), /from 30 nodes to \d+.\nAn earlier replacement did not finish/);
    const waivers = [{ resource: "moved", reason: "known", expires: "2999-01-01", allowDownTo: 0 }];
    const config = { "no-shrink-below-live": { waivers }, [POLICY]: "advisory" };
    succeeded(await bed.previewAndUp(program(true), { config }));
    assert.deepEqual([bed.aws.of("swapped"), bed.aws.of("old-half")], [undefined, undefined]);
  });
});

describe("the alias that is printed", () => {
  const bed = useBed();
  const pool = (name, childName, instanceType) => (aliases) =>
    nodeGroup(
      childName,
      { instanceTypes: [instanceType] },
      { ...ignoreSize, ...under("my:index:Pool", name, aliases.component), ...aliases.group },
    );
  const bare = (name, instanceType) => (aliases) =>
    nodeGroup(name, { instanceTypes: [instanceType] }, { ...ignoreSize, ...aliases.group });
  const table = {
    first: { before: bare("first", "a"), after: bare("y", "a"), on: "group" },
    second: { before: bare("second", "b"), after: bare("x", "b"), on: "group" },
    moved: { before: bare("moved", "c"), after: pool("home", "moved", "c"), on: "group" },
    "old-nodes": { before: pool("old", "old-nodes", "d"), after: pool("next", "next-nodes", "d"), on: "component" },
    freed: { before: pool("gone", "freed", "f"), after: bare("freed", "f"), on: "group" },
    own: { before: pool("same", "own", "e"), after: pool("same", "other", "e"), on: "group" },
  };

  it("is for the resource that was renamed or moved, and keeps every group", async () => {
    await bed.deploy(() => Object.values(table).forEach(({ before }) => before({})));
    for (const name of Object.keys(table)) bed.aws.scale(name, 12);
    const { findings } = await bed.preview(() => Object.values(table).forEach(({ after }) => after({})));

    function aliasesFor(name) {
      const { message } = findings.find((finding) => finding.message.includes(`"${name}" is gone`));
      const [, holder] = /give (it|the my.Pool "next") the option aliases/.exec(message);
      assert.equal(holder === "it" ? "group" : "component", table[name].on, message);
      return { [table[name].on]: { aliases: aliasIn(message) } };
    }
    const keys = [...bed.aws.groups.keys()];
    const fixed = () => Object.entries(table).forEach(([name, { after }]) => after(aliasesFor(name)));
    succeeded(await bed.previewAndUp(fixed));
    assert.deepEqual([...bed.aws.groups.keys()], keys);
  });
});

describe("a group that is declared inside apply()", () => {
  const bed = useBed();
  const program = (vpcId) => () =>
    resource("aws:ec2/subnet:Subnet", "subnet", { vpcId }).id.apply(() => void asg("late", { desired: null }));

  it("is blocked as any removal is, with a word on apply() ahead of the drain", async () => {
    await bed.deploy(program("vpc-a"));
    bed.aws.scale("late", 12);
    const preview = await bed.preview(program("vpc-b"));
    const [{ message }] = preview.findings;
    assert.match(message, /would be deleted with its 12 nodes.\nFix: if that is a mistake.*move it out.*drain it/);

    // The unknown values of a new resource are no sign of that.
    const migrated = await bed.preview(() => {
      resource("aws:ec2/subnet:Subnet", "subnet", { vpcId: "vpc-a" });
      return { exported: nodeGroup("next", {}, ignoreSize).id };
    });
    assert.match(migrated.findings[0].message, /and would be deleted with its 12 nodes.\nFix: .* drain it with `aws /);
    assert.doesNotMatch(migrated.findings[0].message, /apply\(\)/);
    await bed.deploy(program("vpc-b"));
    assert.equal(bed.aws.size("late"), 12);
  });
});

describe("groups that are renamed or let go", () => {
  const bed = useBed();
  const messageOn = ({ findings }, name) =>
    findings.find(({ message }) => message.includes(`"${name}" is gone`)).message;
  const pool = (name, team, opts) => nodeGroup(name, { tags: { team } }, { ...ignoreSize, ...opts });

  afterEach(() => bed.deploy(() => undefined));

  it("are paired by their tags where nothing else tells them apart", async () => {
    await bed.deploy(() => [pool("a", "red"), pool("b", "blue")]);
    const run = await bed.preview(() => [pool("x", "blue"), pool("y", "red")]);
    assert.match(messageOn(run, "a"), /rename: "y" is new/);
    assert.match(messageOn(run, "b"), /rename: "x" is new/);
  });

  it("are not paired where nothing does, and get their own alias", async () => {
    await bed.deploy(() => [pool("a", "red"), pool("b", "red")]);
    const run = await bed.preview(() => [pool("x", "red"), pool("y", "red")]);
    assert.doesNotMatch(run.output, /looks like a rename/);
    const [ofA, ofB] = ["a", "b"].map((name) => ({ aliases: aliasIn(messageOn(run, name)) }));
    const keys = [...bed.aws.groups.keys()];
    succeeded(await bed.previewAndUp(() => [pool("x", "red", ofA), pool("y", "red", ofB)]));
    assert.deepEqual([...bed.aws.groups.keys()], keys);
  });

  it("get the alias alone if they have an explicit name, which AWS would refuse a second time", async () => {
    const program = (isMoved, aliases) => () =>
      service("api", { name: "api" }, { ...(isMoved && under("my:index:App", "app")), aliases });
    await bed.deploy(program(false));
    const { findings } = await bed.preview(program(true));
    assert.equal(findings.length, 1);
    assert.doesNotMatch(findings[0].message, /explicit|allowDownTo/);
    succeeded(await bed.previewAndUp(program(true, aliasIn(findings[0].message))));
    assert.equal(bed.aws.size("api"), 2);
  });

  // The engine shows a policy no .get(), so that cannot be told from a removal.
  it("are told to deploy retainOnDelete before they become a .get(), and keep their nodes through that", async () => {
    const managed = (opts) => () => asg("web", { name: "web", desired: 9 }, opts);
    const lookedUp = () => aws.autoscaling.Group.get("web", "web");
    await bed.deploy(managed({}));
    assert.match(
      messageOn(await bed.preview(lookedUp), "web"),
      /Fix: .* a \.get\(\), deploy it with the option retainOnDelete/,
    );
    succeeded(await bed.previewAndUp(managed({ retainOnDelete: true })));
    succeeded(await bed.previewAndUp(lookedUp));
    assert.equal(bed.aws.size("web"), 9);
  });
});
