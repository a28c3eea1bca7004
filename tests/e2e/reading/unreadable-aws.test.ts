// Each fault has an endpoint of its own, so that one run meets them all.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { join } from "node:path";
import { Aws, awsError, xml } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { asg, ignoreCapacity, ignoreSize, nodeGroup, only, POLICY, service } from "../../support/programs";

const ECHO = "AKIDDEFAULT SECRET-default SECRET-id";
const signInPage = (response) => response.end(`<html><body>Sign in, ${ECHO}</body></html>`);
const on = (action, fault) => (call) => call.action === action && fault;
function twice(fault) {
  let count = 0;
  return () => count++ < 2 && fault;
}
const assumeRoles = [{ roleArn: "arn:aws:iam::111111111111:role/deploy", externalId: "SECRET-id" }];

const faults = {
  denied: { fault: () => awsError(403, "AccessDenied", ECHO), says: /allow autoscaling:DescribeAutoScalingGroups/ },
  "eks-denied": {
    eks: true,
    fault: on("DescribeNodegroup", awsError(403, "AccessDeniedException", ECHO)),
    says: /allow eks:DescribeNodegroup/,
  },
  "role-denied": {
    assumeRoles,
    fault: on("AssumeRole", awsError(403, "AccessDenied", ECHO)),
    says: /allow sts:AssumeRole on "arn:/,
  },
  expired: { fault: () => awsError(403, "ExpiredToken", ECHO), says: /token has expired[^]*renew/ },
  rejected: { fault: () => awsError(403, "SignatureDoesNotMatch", ECHO), says: /rejected the credentials/ },
  "server-error": { fault: () => awsError(503, "ServiceUnavailable", ECHO), says: /HTTP 503/ },
  throttled: { fault: () => awsError(400, "Throttling", ECHO), says: /throttled/ },
  reset: { fault: () => (response) => response.socket.resetAndDestroy(), says: /ECONNRESET/ },
  hang: { fault: () => () => undefined, says: /timed out after 5 s[^]*timeoutSeconds/ },
  "half-a-reply": { fault: () => (response) => response.write("<Describe"), says: /timed out/ },
  "role-hang": { assumeRoles, fault: on("AssumeRole", () => undefined), says: /credential look-up timed out/ },
  "sign-in-page": { fault: () => signInPage, says: /not the API's reply/ },
  "empty-reply": { fault: () => (response) => response.end(), says: /not the API's reply/ },
  "eks-sign-in-page": { eks: true, fault: on("DescribeNodegroup", signInPage), says: /not the API's reply/ },
  "eks-not-found-page": {
    eks: true,
    fault: on("DescribeNodegroup", (response) => response.writeHead(404).end("{}")),
    says: /HTTP 404/,
  },
  "role-sign-in-page": { assumeRoles, fault: on("AssumeRole", signInPage), says: /not the API's reply/ },
};
const passing = {
  "throttled-twice": { fault: twice(awsError(400, "Throttling")) },
  "reset-twice": { fault: twice((response) => response.socket.resetAndDestroy()) },
};

describe("a group that cannot be read", () => {
  const bed = useBed();
  const cases = Object.entries({ ...faults, ...passing }).map(([name, entry]) => ({
    name,
    server: new Aws(),
    ...entry,
  }));
  const program = (edited) => () => {
    for (const { name, server, eks, assumeRoles } of cases) {
      const endpoints = [{ autoscaling: server.url, eks: server.url, sts: server.url }];
      const provider = new aws.Provider(name, { region: "us-east-1", endpoints, assumeRoles });
      (eks ? nodeGroup : asg)(name, {}, { provider });
      if (name !== "hang") continue;
      nodeGroup("harmless-labels", { labels: { edited: String(edited) } }, { provider, ...ignoreSize });
      asg("harmless-min", { min: edited ? 2 : 1 }, { provider, ...ignoreCapacity });
      asg("harmless-omitted", { desired: null, defaultCooldown: Number(edited) }, { provider });
      asg("harmless-same-unit", { desired: null, desiredCapacityType: "vcpu" }, { provider });
      asg("unit-changed", { desired: null, desiredCapacityType: edited ? "vcpu" : undefined }, { provider });
      if (edited) asg("harmless-new", { name: "new" }, { provider });
      asg("max-lowered", { max: edited ? 19 : 20 }, { provider, ...ignoreCapacity });
    }
  };
  let run;

  before(async () => {
    for (const { server, fault } of cases) Object.assign(await server.start(), { fault, groups: bed.aws.groups });
    await bed.deploy(program(false));
    cases.forEach(({ name, eks }) => bed.aws.scale(name, 10, { hidden: eks }));
    const env = {
      CAPACITY_GUARD_REPORT: join(bed.dir, "report.json"),
      GITHUB_STEP_SUMMARY: join(bed.dir, "summary.md"),
    };
    run = await bed.preview(program(true), { config: only(POLICY, { timeoutSeconds: 5 }), env });
  });
  after(() => cases.forEach(({ server }) => server.stop()));

  for (const [name, { says }] of Object.entries(faults)) {
    it(`blocks on ${name}, with the cause and the remedy`, () => {
      assert.match(run.about(name), /could not verify .*\nCause: .*\nFix: /);
      assert.match(run.about(name), says);
    });
  }

  it("retries a passing fault", () => {
    for (const name of Object.keys(passing)) assert.match(run.about(name), /runs 10 nodes/);
  });

  it("lets a change through that cannot shrink anything", () => {
    assert.deepEqual(
      run.flagged().filter((name) => name.startsWith("harmless")),
      [],
    );
    assert.match(run.about("max-lowered"), /could not verify/);
  });

  it("does not take a change of unit for such a change", () => {
    assert.match(run.about("unit-changed"), /could not verify/);
  });

  it("repeats no key, token or external id", () => {
    assert.doesNotMatch(run.output + bed.read("report.json") + bed.read("summary.md"), /SECRET|AKID/);
  });
});

describe("an outage", () => {
  const bed = useBed();
  const names = Array.from({ length: 12 }, (_, i) => `group-${i}`);
  const program = () => names.forEach((name) => asg(name));

  before(() => bed.deploy(program));

  it("of credentials blocks, but cannot fail a run at the advisory level", async () => {
    const env = { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" };
    const run = succeeded(await bed.preview(program, { env, config: { all: "advisory" } }));
    assert.match(run.about("group-0"), /could not verify[^]*no AWS credentials/);
    assert.deepEqual([run.flagged().length, bed.aws.calls], [names.length, []]);
  });

  it("costs an update one deadline, and only warns under onUnverified: warn", async () => {
    bed.aws.fault = () => () => undefined;
    // Without the state, each group is read on its own.
    const config = { all: "mandatory", [POLICY]: { onUnverified: "warn", timeoutSeconds: 1, readState: false } };
    const run = succeeded(await bed.up(program, { config }));
    assert.equal(bed.aws.calls.length, 1);
    for (const name of names) assert.ok(run.warnings.some((line) => line.includes(`"${name}": could not verify`)));
  });
});

describe("a long update", () => {
  const bed = useBed();

  it("reads again when its reading is over 30 s old", async () => {
    const program = (desired) => () => {
      const first = asg("first", { desired });
      // Runs once the first group is done, and before the second is analysed.
      const afterwards = first.desiredCapacity.apply((size) => {
        if (size !== 3) return size;
        bed.aws.scale("second", 10);
        bed.write("later", "");
        return size;
      });
      asg("second", { desired: afterwards });
    };
    await bed.deploy(program(2));
    const clock = `const now = Date.now; Date.now = () => now() + (require("fs").existsSync("${bed.dir}/later") ? 31000 : 0);`;
    const run = await bed.up(program(3), { env: { NODE_OPTIONS: `--require ${bed.write("clock.js", clock)}` } });
    assert.match(run.about("second"), /from 10 nodes to 3/);
    assert.deepEqual([bed.aws.calls.length, bed.aws.size("second")], [2, 10]);
  });
});

describe("a group and a service at a desired size of 0, which are removed", () => {
  const bed = useBed();

  it("do not count as drained when AWS's next reply leaves out what is running", async () => {
    await bed.deploy(() => [asg("web", { min: 0, desired: 0 }), service("api", { name: "api", count: 0 })]);
    const noGroups = xml({
      DescribeAutoScalingGroupsResponse: xml({ DescribeAutoScalingGroupsResult: xml({ AutoScalingGroups: "" }) }),
    });
    const uncounted = JSON.stringify({ services: [{ serviceName: "api", status: "ACTIVE", desiredCount: 0 }] });
    bed.aws.fault = ({ action, params }) => {
      if (action === "DescribeServices") return (response) => response.end(uncounted);
      return params.get("IncludeInstances") === "true" && ((response) => response.end(noGroups));
    };
    const { code, findings } = await bed.preview(() => undefined);
    assert.deepEqual([code !== 0, findings.length], [true, 2]);
    for (const { message } of findings)
      assert.match(message, /could not verify[^]*has not said how much of it is running/);
  });
});
