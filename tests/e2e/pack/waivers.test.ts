import assert from "node:assert/strict";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { ASG, asg, nodeGroup, POLICY, urnOf } from "../../support/programs";

const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
const waiver = (resource, rest = {}) => ({
  resource,
  reason: `why ${resource}`,
  expires: day(1),
  allowDownTo: 3,
  ...rest,
});
const NODE_GROUPS = "nodegroup-ignores-desired-size";
const pasted = (message) => JSON.parse(message.split("\n").at(-1));

describe("waivers", () => {
  const bed = useBed();
  const names = ["by-name", "by-urn", "web-a", "web-b", "today", "too-low", "expired", "prefix-only", "typo", "vague"];
  const program = (desired) => () => {
    names.forEach((name) => asg(name, { desired }));
    nodeGroup("owned", { desired: 10 });
  };
  const stackConfig = (yaml) =>
    bed.write("Pulumi.dev.yaml", `${bed.read("Pulumi.dev.yaml").split("config:")[0]}${yaml}`);
  let run;

  before(async () => {
    await bed.deploy(program(10));
    const waivers = [
      waiver("by-name", { allowDownTo: "3" }),
      waiver(urnOf(ASG, "by-urn")),
      waiver("web-*"),
      waiver("today", { expires: day(0) }),
      waiver("too-low", { allowDownTo: 4 }),
      waiver("expired", { expires: day(-1) }),
      waiver("prefix"),
      waiver("*shop*"),
      waiver("typo", { allowDownto: 9 }),
      waiver("vague", { expires: "01/02/2099" }),
    ];
    const config = {
      [POLICY]: { waivers, onUnverifed: "warn" },
      [NODE_GROUPS]: { waivers: [{ resource: "owned", reason: "Pulumi owns this size" }] },
    };
    run = await bed.preview(program(3), { config });
  });

  const shrinking = (result) =>
    result.findings
      .filter(({ message }) => message.includes("would shrink"))
      .map(({ name }) => name)
      .sort();

  it("match a whole name or URN, with wildcards, through their last day", () => {
    assert.deepEqual(shrinking(run), ["expired", "prefix-only", "too-low", "typo", "vague"]);
  });

  it("are printed with their reason, and need no end on the other policies", () => {
    assert.match(run.warnings.join("\n"), /waived through .*"why by-name".*from 10 nodes to 3/);
    assert.match(run.warnings.join("\n"), /nodegroup-ignores-desired-size is waived, reason "Pulumi owns this size"/);
    assert.deepEqual(run.flagged(NODE_GROUPS), []);
  });

  it("say why they do not apply", () => {
    assert.match(run.about("too-low"), /"why too-low" allows no size below 4/);
    assert.match(run.about("expired"), new RegExp(`expired on ${day(-1)}`));
  });

  it("give one error that names each faulty key and what is allowed", () => {
    const errors = run.findings.filter(({ message }) => message.includes("configuration has errors"));
    assert.equal(errors.length, 1);
    assert.match(errors[0].message, /"onUnverifed" is not an option. Allowed: onUnverified, /);
    assert.match(errors[0].message, /waivers\[8\] has the key "allowDownto". Allowed: .*allowDownTo/);
    assert.match(errors[0].message, /waivers\[9\].expires is "01\/02\/2099". Allowed: a date as YYYY-MM-DD/);
  });

  it("have an ill-typed option stopped by the engine", async () => {
    const result = await bed.preview(program(10), {
      config: { [POLICY]: { onUnverified: "ignore", readState: "no" } },
    });
    assert.notEqual(result.code, 0);
    assert.match(result.output, /onUnverified must be one of the following: "block", "warn"/);
    assert.match(result.output, /readState: Invalid type. Expected: boolean/);
  });

  it("work from the stack's config: pasted, typed or set with --path, even under all: mandatory", async () => {
    stackConfig(`config:
  capacity-guard:waivers:
    - ${run.about("prefix-only").split("\n").at(-1).replace('"reason":""', '"reason":"pasted"')}
    - policy: ${POLICY}
      resource: "*-*"
      reason: typed by hand
      expires: ${day(1)}
      allowDownTo: "3"
    - { policy: ${NODE_GROUPS}, resource: owned, reason: 1234 }
`);
    const set = { policy: POLICY, resource: "*", reason: "set by command", expires: day(0), allowDownTo: "3" };
    const paths = Object.entries(set).flatMap(([key, value]) => [
      "--plaintext",
      `capacity-guard:waivers[3].${key}=${value}`,
    ]);
    succeeded(await bed.pulumi(["config", "set-all", "--path", ...paths]));
    const result = succeeded(await bed.preview(program(3), { config: { all: "mandatory" } }));
    for (const reason of ["pasted", "typed by hand", "set by command", "1234"]) {
      assert.ok(result.warnings.join().includes(`reason "${reason}"`), reason);
    }
  });

  it("are refused from the stack's config under allowStackWaivers: false, for that policy alone", async () => {
    const result = await bed.preview(program(3), { config: { [POLICY]: { allowStackWaivers: false } } });
    assert.deepEqual([shrinking(result), result.flagged(NODE_GROUPS)], [names.toSorted(), []]);
    assert.match(result.about("today"), /allowStackWaivers is false[^]*administrator/);
    assert.deepEqual(Object.keys(pasted(result.about("today"))), [
      "resource",
      "reason",
      "expires",
      "allowDownTo",
      "from",
    ]);
  });

  it("work as one JSON text set with --path, and a faulty one is reported once", async () => {
    stackConfig("");
    const entries = [
      { ...waiver("*"), policy: "*", reason: "as text" },
      "{ not JSON",
      { ...waiver("*"), policy: "nope" },
    ];
    for (const [index, entry] of entries.entries()) {
      const text = typeof entry === "string" ? entry : JSON.stringify(entry);
      succeeded(await bed.pulumi(["config", "set", "--path", "--plaintext", `capacity-guard:waivers[${index}]`, text]));
    }
    const result = await bed.preview(program(3));
    assert.deepEqual(shrinking(result), []);
    assert.match(result.warnings.join(), /reason "as text"/);
    const said = result.findings.map(({ message }) => message).join("\n");
    assert.deepEqual(said.match(/waivers\[\d\]\S*/g), ["waivers[1]", "waivers[2].policy"]);
  });

  it("cover an unverified group, down to their size", async () => {
    stackConfig(`config:
  capacity-guard:waiver: misspelt
  capacity-guard:waivers:
    - { policy: no-shrink, resource: "*", reason: unknown policy, expires: ${day(1)}, allowDownTo: 0 }
    - { policy: ${POLICY}, resource: "*", reason: no bounds }
`);
    bed.aws.fault = () => awsError(403, "AccessDenied");
    const config = { [POLICY]: { waivers: [waiver("by-*"), waiver("too-low", { allowDownTo: 4 })] } };
    const result = await bed.preview(program(3), { config });
    bed.aws.fault = undefined;
    assert.match(result.warnings.join("\n"), /waived .*"by-name": could not verify/);
    assert.match(result.about("too-low"), /could not verify[^]*no size below 4/);
    assert.match(result.about("today"), /could not verify/);
    for (const error of [
      /waivers\[0\].policy is "no-shrink"/,
      /waivers\[1\].expires is missing/,
      /"capacity-guard:waiver" is not/,
    ]) {
      assert.match(result.output, error);
    }
  });

  it("let a real update shrink on purpose, remediation or not", async () => {
    stackConfig("");
    const config = {
      [POLICY]: { enforcementLevel: "remediate", waivers: [waiver("by-name")] },
      [NODE_GROUPS]: "disabled",
    };
    succeeded(await bed.up(program(3), { config }));
    assert.deepEqual([bed.aws.size("by-name"), bed.aws.size("by-urn")], [3, 10]);
  });
});
