// The reader on its own, against the stand-in AWS.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import iamPolicy from "../../examples/iam-policy.json";
import { locateNodeGroup } from "../../core/kinds/node-group";
import { createReader } from "../../core/aws/reader";
import { Aws, awsError } from "../support/aws";
import { ACCOUNT } from "../support/cloud-model";
import { startProxy } from "../support/proxy";
import { root } from "../support/tools";

const HOSTS = ["autoscaling-fips.us-east-1.amazonaws.com", "autoscaling.us-east-1.api.aws"];
let providers = 0;

describe("the reader", () => {
  const original = process.env;
  let aws, home, reader, skew;

  beforeEach(async () => {
    aws = await new Aws().start();
    home = mkdtempSync(join(tmpdir(), "capacity-guard-"));
    const files = { AWS_CONFIG_FILE: join(home, "config"), AWS_SHARED_CREDENTIALS_FILE: join(home, "credentials") };
    process.env = { HOME: home, ...files, AWS_EC2_METADATA_DISABLED: "true", AWS_ENDPOINT_URL: aws.url };
    reader = createReader({
      env: process.env,
      timeLimit: { seconds: 3, option: "timeoutSeconds" },
      now: () => Date.now() + skew,
    });
    skew = 0;
  });
  afterEach(() => {
    process.env = original;
    aws.stop();
    rmSync(home, { recursive: true });
  });

  const readLive = (place) => reader.read(place);
  const providerOf = (props = {}) => ({
    urn: `provider-${providers++}`,
    props: { region: "us-east-1", accessKey: "AKIDDEFAULT", secretKey: "secret", ...props },
  });
  const add = (name, desired, tags = {}) => aws.add({ name, min: 0, max: 5000, desired, tags });
  const sizes = async (provider, locators) =>
    (
      await Promise.all(
        locators.map((locator) => readLive({ provider, locator: { service: "autoscaling", ...locator } })),
      )
    ).map((live) => live.sizes?.desired ?? live.status);

  it("reads 2,000 groups in 20 calls, at most four at a time", async () => {
    const counts = Array.from({ length: 2000 }, (_, i) => i);
    counts.forEach((i) => add(`g${i}`, i));
    aws.latency = 20;
    assert.deepEqual(
      await sizes(
        providerOf(),
        counts.map((i) => ({ name: `g${i}` })),
      ),
      counts,
    );
    assert.equal(aws.calls.length, 20);
    assert.ok(aws.mostInFlight <= 4);
    assert.ok(aws.calls.every(({ params }) => params.get("IncludeInstances") === "false"));
  });

  it("follows short pages, and finds many node groups of one cluster by tag", async () => {
    const counts = Array.from({ length: 9 }, (_, i) => i);
    counts.forEach((i) => add(`g${i}`, i, { "eks:cluster-name": "main", "eks:nodegroup-name": `n${i}` }));
    add("other", 99, { "eks:cluster-name": "other", "eks:nodegroup-name": "n0" });
    aws.pageSize = 4;
    assert.deepEqual(
      await sizes(
        providerOf(),
        counts.map((i) => locateNodeGroup("main", `n${i}`)),
      ),
      counts,
    );
    assert.equal(aws.calls.length, 3);
  });

  it("lets a healthy account through while another at the same endpoint is throttled", async () => {
    add("web", 4);
    aws.fault = ({ key }) => key === "AKIDBUSY" && awsError(400, "Throttling");
    assert.deepEqual(await sizes(providerOf({ accessKey: "AKIDBUSY" }), [{ name: "web" }]), ["unreadable"]);
    assert.deepEqual(await sizes(providerOf(), [{ name: "web" }]), [4]);
  });

  it("tells apart two providers of one URN, as two organizations can have", async () => {
    aws.keys.set("AKIDOTHER", "222222222222");
    add("web", 4);
    aws.add({ name: "web", min: 0, max: 9, desired: 5, account: "222222222222" });
    const read = (accessKey) => sizes({ ...providerOf({ accessKey }), urn: "same" }, [{ name: "web" }]);
    assert.deepEqual([await read("AKIDDEFAULT"), await read("AKIDOTHER")], [[4], [5]]);
  });

  it("outlasts a blip of a quarter of its deadline, and tries a dead endpoint again soon", async () => {
    ["web", "api", "db"].forEach((name) => add(name, 4));
    const end = Date.now() + 750;
    aws.fault = () => Date.now() < end && ((response) => response.socket.resetAndDestroy());
    assert.deepEqual(await sizes(providerOf(), [{ name: "web" }]), [4]);
    aws.fault = () => awsError(503, "ServiceUnavailable");
    assert.deepEqual(await sizes(providerOf(), [{ name: "api" }]), ["unreadable"]);
    [aws.fault, skew] = [undefined, 16_000];
    assert.deepEqual(await sizes(providerOf(), [{ name: "db" }]), [4]);
  });

  it("reads 80 stacks by tag in 16 calls, and does not take a long wait for an old reading", async () => {
    const counts = Array.from({ length: 80 }, (_, i) => i);
    counts.forEach((i) => add(`g${i}`, i, { stack: `s${i}`, id: "A" }));
    const [provider, locators] = [providerOf(), counts.map((i) => ({ tags: { stack: `s${i}`, id: "A" } }))];
    const queued = sizes(provider, locators);
    skew = 60_000;
    assert.deepEqual([await sizes(provider, locators), await queued, aws.calls.length], [counts, counts, 16]);
  });

  for (const [title, others, isAutoNamed, locate] of [
    ["named groups", 400, false, (name) => ({ service: "autoscaling", name })],
    ["auto-named groups", 5000, true, (name) => ({ service: "autoscaling", name })],
    ["named node groups", 5000, false, (name) => locateNodeGroup("main", name)],
  ]) {
    it(`looks for 100 new ${title} one by one, beside ${others} others, in at most 10 calls`, async () => {
      for (let i = 0; i < others; i++) add(`other-${i}`, 1);
      add("imported", 7, { "eks:cluster-name": "main", "eks:nodegroup-name": "imported" });
      const provider = providerOf();
      const look = (name, as = { isAutoNamed }) =>
        readLive({ provider, locator: locate(name), presumedNew: { comesAlone: true, ...as } });
      for (let i = 0; i < 100; i++) assert.equal((await look(`new-${i}`)).status, "missing");
      assert.ok(aws.calls.length <= 10);
      assert.equal((await look("imported", { isAutoNamed: false })).sizes.desired, 7);
    });
  }

  it("makes exactly the calls in the published IAM policy", async () => {
    const live = await readLive({ provider: providerOf(), locator: locateNodeGroup("main", "gone"), account: ACCOUNT });
    assert.equal(live.status, "missing");
    await readLive({
      provider: providerOf(),
      locator: { service: "ecs", clusterName: "main", serviceName: "gone", withTarget: true },
    });
    const published = iamPolicy.Statement.flatMap(({ Action }) => Action).sort();
    const made = aws.calls.map(
      ({ action, request }) => `${/([a-z-]+)\/aws4_request/.exec(request.headers.authorization)[1]}:${action}`,
    );
    assert.deepEqual(made.sort(), published);

    const folder = join(root, "core");
    const source = readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => readFileSync(join(folder, name), "utf8"));
    const commands = [...source.join().matchAll(/new (\w+)Command\(|paginate(\w+)\(/g)].map(
      (call) => call[1] ?? call[2],
    );
    assert.deepEqual(commands.sort(), published.map((action) => action.split(":")[1]).sort());
    for (const action of published) assert.ok(readFileSync(join(root, "docs/credentials.md"), "utf8").includes(action));
  });

  it("takes the region from the profile, and a web identity from the environment", async () => {
    add("web", 4).region = "eu-west-3";
    writeFileSync(process.env.AWS_CONFIG_FILE, `[default]\nregion = eu-west-3\n`);
    writeFileSync(join(home, "token"), "jwt");
    Object.assign(process.env, {
      AWS_ROLE_ARN: `arn:aws:iam::${ACCOUNT}:role/ci`,
      AWS_WEB_IDENTITY_TOKEN_FILE: join(home, "token"),
    });
    assert.deepEqual(await sizes({ urn: "bare", props: {} }, [{ name: "web" }]), [4]);
    assert.equal(aws.calls[0].action, "AssumeRoleWithWebIdentity");
  });

  it("asks for the FIPS and dual-stack hosts, seen at a loopback proxy that answers for them", async () => {
    add("web", 4);
    const proxy = await startProxy(aws, HOSTS);
    writeFileSync(join(home, "ca.pem"), proxy.cert);
    const through = { httpsProxy: proxy.url, customCaBundle: join(home, "ca.pem") };
    try {
      // Only once the proxy is known to carry the calls is the loopback endpoint taken away.
      assert.deepEqual(
        await sizes(providerOf({ ...through, endpoints: [{ autoscaling: proxy.tlsUrl }] }), [{ name: "web" }]),
        [4],
      );
      assert.equal(proxy.asked.splice(0).length, 1);
      delete process.env.AWS_ENDPOINT_URL;
      assert.deepEqual(await sizes(providerOf({ ...through, useFipsEndpoint: "true" }), [{ name: "web" }]), [4]);
      assert.deepEqual(await sizes(providerOf({ ...through, useDualstackEndpoint: true }), [{ name: "web" }]), [4]);
      assert.deepEqual(
        proxy.asked,
        HOSTS.map((host) => `${host}:443`),
      );
    } finally {
      proxy.stop();
    }
  });
});
