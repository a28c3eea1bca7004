// One Pulumi project in a temporary folder: the real CLI, a file backend, a provider, and the stand-in AWS.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { Aws, listen } from "./aws";
import { REGION } from "./cloud-model";
import { providerHost, serveCommand, serveProgram } from "./grpc";
import { MotoFront } from "./moto/front";
import "./plugins/intercept-cli.cjs";
import { PROVIDER_VERSION, WRAPPING_VERSION } from "./programs";
import { isReleasedProvider, pulumiCli, root } from "./tools";
import { Vault, VAULT_KEY } from "./vault";

/** Runs a program without blocking this process, which serves the stand-ins. */
export async function exec(command, args, { onStart = undefined, ...options } = {}) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  onStart?.(child);
  const result = { code: 0, output: "", stdout: "" };
  child.stdout.on("data", (chunk) => (result.stdout += chunk));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (result.output += chunk));
  [result.code] = await once(child, "close");
  return result;
}

export function succeeded(result) {
  if (result.code !== 0) throw new Error(`Exit code ${result.code}:\n${result.output}`);
  return result;
}

/** Saves the state once, at the end. After each step, the file backend takes time quadratic in the resources. */
export const ONE_CHECKPOINT = { PULUMI_EXPERIMENTAL: "true", PULUMI_SKIP_CHECKPOINTS: "true" };

const preloading = (...names) => ({
  NODE_OPTIONS: ["quick-runner.cjs", ...names].map((name) => `--require ${join(__dirname, "plugins", name)}`).join(" "),
});

/** The environment for a run on a system without /proc, such as macOS. */
export const NO_PROC = preloading("no-proc.cjs");

/** The same for one without `ps` and `lsof` either, such as Windows. */
export const NO_COMMAND_LINE = preloading("no-proc.cjs", "no-ps.cjs");

/**
 * The environment for a table of cases in one update, which has --continue-on-error only so that one case's failure does not
 * end the others. The pack then judges each case as it would in an update of its own.
 */
export const CASE_BY_CASE = { ...ONE_CHECKPOINT, ...preloading("hide-continue-on-error.cjs") };

/** The flags by which the Automation API marks its commands. This process is then their caller. */
export const AUTOMATED = ["--exec-kind", "auto.inline"];

/** Stands for the program in the bed's folder, which the language host of its Pulumi.yaml runs. */
export const IN_FOLDER = Symbol("in folder");

const uncoloured = (message) => message.replace(/<\{%.*?%\}>/g, "").trim();

export class Bed {
  dir = mkdtempSync(join(tmpdir(), "capacity-guard-"));
  aws = isReleasedProvider ? new MotoFront() : new Aws();
  providers = providerHost(this.aws);
  vault = new Vault();
  env = {};
  lastRun = undefined;

  /**
   * The `shortcuts` halve the cost of a run. The stack's key comes from vault.ts and not from a passphrase, the pack
   * starts through plugins/quick-runner.cjs, and programs in Go collect their garbage less often.
   */
  async start({ stack = "dev", env = {}, shortcuts = true } = {}) {
    await this.aws.start();
    // Built from nothing, so that no login or credential of the user's can leak in.
    this.env = {
      PATH: [dirname(process.execPath), dirname(pulumiCli()), process.env.PATH].join(delimiter),
      HOME: this.dir,
      PULUMI_HOME: join(this.dir, ".pulumi-home"),
      PULUMI_BACKEND_URL: `file://${this.dir}`,
      PULUMI_CONFIG_PASSPHRASE: "test",
      PULUMI_SKIP_UPDATE_CHECK: "true",
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
      PULUMI_IGNORE_AMBIENT_PLUGINS: "true",
      PULUMI_DEBUG_COMMANDS: "true",
      AWS_ACCESS_KEY_ID: "AKIDDEFAULT",
      AWS_SECRET_ACCESS_KEY: "SECRET-default",
      AWS_REGION: REGION,
      AWS_ENDPOINT_URL: this.aws.url,
      AWS_EC2_METADATA_DISABLED: "true",
      STAND_IN_AWS: this.aws.url,
      STAND_IN_PROVIDER_PORT: String(await listen(this.providers)),
    };
    if (shortcuts) Object.assign(this.env, await this.vault.start(), preloading(), { GOGC: "400" });
    Object.assign(this.env, env);
    this.installPlugin("analyzer-policy", "1.0.0", join(__dirname, "plugins/policy-launcher.sh"));
    const standIn = join(__dirname, "plugins/provider.mjs");
    this.installPlugin("resource-aws", PROVIDER_VERSION, process.env.BRIDGED_PROVIDER || standIn);
    if (isReleasedProvider) this.installReleasedProvider();
    this.installPlugin("resource-aws-native", PROVIDER_VERSION, standIn);
    this.write("Pulumi.yaml", "name: shop\nruntime: nodejs\n");
    const secretsProvider = shortcuts ? VAULT_KEY : "default";
    succeeded(await this.pulumi(["stack", "init", stack, "--secrets-provider", secretsProvider]));
    return this;
  }

  installPlugin(name, version, program) {
    const launcher = `#!/bin/sh\nexec "${program}" "$@"\n`;
    this.write(`.pulumi-home/plugins/${name}-v${version}/pulumi-${name}`, launcher, 0o755);
  }

  /** The binary would outlive a bridge that is killed. Any call that misses the endpoint goes to a proxy on loopback. */
  installReleasedProvider() {
    const proxies = `HTTPS_PROXY=${this.aws.url} HTTP_PROXY=${this.aws.url}`;
    const launcher = `#!/bin/sh\n${proxies} exec setpriv --pdeathsig KILL "${process.env.TERRAFORM_PROVIDER}" "$@"\n`;
    this.installPlugin("resource-aws", WRAPPING_VERSION, process.env.BRIDGED_PROVIDER);
    // The provider spends most of a step in its waits.
    this.env.PULUMI_PARALLEL = "100";
    this.env.TERRAFORM_PROVIDER = this.write("terraform/terraform-provider-aws", launcher, 0o755);
  }

  async stop() {
    this.aws.stop();
    this.providers.close();
    this.vault.stop();
    // An export can outlive a run that fails at once, and the CLI writes to its backend and its home as it starts.
    await rm(this.dir, { recursive: true, force: true, maxRetries: 10 });
  }

  write(name, content, mode = 0o644) {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode });
    return path;
  }

  /** Puts these in the stack's config, in the place of any that it has. */
  waive(...waivers) {
    const [settings] = this.read("Pulumi.dev.yaml").split("config:");
    this.write("Pulumi.dev.yaml", `${settings}config:\n  capacity-guard:waivers: ${JSON.stringify(waivers)}\n`);
  }

  has(name) {
    return existsSync(join(this.dir, name));
  }

  read(name) {
    return readFileSync(join(this.dir, name), "utf8");
  }

  pulumi(args, env = {}, onStart = undefined) {
    return exec(pulumiCli(), [...args, "--non-interactive"], { cwd: this.dir, env: { ...this.env, ...env }, onStart });
  }

  /** The package's command. */
  audit(args, env = {}, cwd = this.dir, options = {}) {
    this.aws.calls = [];
    return exec(process.execPath, [join(root, "dist/cli.js"), "audit", ...args], {
      cwd,
      env: { ...this.env, ...env },
      ...options,
    });
  }

  /** Deploys with no policy pack. */
  async deploy(program, options = {}) {
    return succeeded(await this.up(program, { ...options, env: { ...ONE_CHECKPOINT, ...options.env }, pack: null }));
  }

  preview(program, options = {}) {
    return this.run(["preview"], program, options);
  }

  up(program, options = {}) {
    return this.run(["up", "--yes", "--skip-preview"], program, options);
  }

  /** A plain `pulumi up`: a preview, and then the update. */
  previewAndUp(program, options = {}) {
    return this.run(["up", "--yes"], program, options);
  }

  /** The text of the files that a preview has left for its update. */
  handedOver() {
    const folder = ".pulumi-home/capacity-guard";
    const names = this.has(folder) ? readdirSync(join(this.dir, folder)) : [];
    return names.map((name) => this.read(`${folder}/${name}`)).join("\n");
  }

  /** The commands of the Automation API's preview() and up(). Gives the run that has failed, or else the update. */
  async previewThenUp(program, options = {}) {
    const automated = { ...options, flags: [...AUTOMATED, ...(options.flags ?? [])] };
    const preview = await this.preview(program, automated);
    return preview.code === 0 ? this.up(program, automated) : preview;
  }

  /** `program` is an inline one, the path of a compiled one, one that can `serve` itself, or IN_FOLDER. `onStart` is given the CLI's process. */
  async run(
    command,
    program,
    { pack = root, config = undefined, flags = [], env = {}, logEvents = true, onStart = undefined },
  ) {
    const host = await this.hostOf(program, env);
    const log = join(this.dir, "events.jsonl");
    rmSync(log, { force: true });
    const args = [...command, ...flags, "--color=never"];
    if (host) args.push(`--client=127.0.0.1:${host.port}`);
    if (logEvents) args.push("--event-log", log);
    if (pack) args.push("--policy-pack", pack);
    if (config)
      args.push("--policy-pack-config", typeof config === "string" ? config : this.write("policy.json", config));
    this.aws.calls = [];
    const started = performance.now();
    const result = await this.pulumi(args, env, onStart);
    const milliseconds = performance.now() - started;
    this.lastRun = `pulumi ${args.join(" ")}\n${result.output}\nExit code ${result.code}`;
    await host?.stop();
    this.aws.settle();
    const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
    const events = lines.filter(Boolean).map((line) => JSON.parse(line));
    const findings = events
      .filter((event) => event.policyEvent)
      .map(({ policyEvent: { resourceUrn, policyName, enforcementLevel, message }, sequence }) => ({
        name: resourceUrn.split("::").slice(3).join("::"),
        policy: policyName,
        level: enforcementLevel,
        message: uncoloured(message),
        sequence,
      }));
    /** The messages of one policy about one resource. */
    const about = (name, policy = "no-shrink-below-live") =>
      findings
        .filter((finding) => finding.name === name && finding.policy === policy)
        .map((finding) => finding.message)
        .join("\n");
    const flagged = (policy = "no-shrink-below-live") =>
      findings
        .filter((finding) => finding.policy === policy)
        .map((finding) => finding.name)
        .sort();
    const warnings = result.output.split("\n").filter((line) => /warning: .*capacity-guard: /.test(line));
    /** Each whole message that the transform has printed about one group. */
    const said = (name) =>
      events
        .map((event) => uncoloured(event.diagnosticEvent?.message ?? ""))
        .filter((message) => message.startsWith("capacity-guard: ") && message.split("\n")[0].includes(`"${name}"`))
        .join("\n");
    return { ...result, said, milliseconds, events, findings, about, flagged, warnings };
  }

  hostOf(program, env) {
    if (program === IN_FOLDER) return undefined;
    const options = { cwd: this.dir, env: { ...this.env, ...env } };
    if (typeof program === "string") return serveCommand(program, options);
    if (program.serve) return program.serve(options);
    return serveProgram(program);
  }

  async state() {
    return JSON.parse(succeeded(await this.pulumi(["stack", "export"])).stdout);
  }

  async setState(state) {
    succeeded(await this.pulumi(["stack", "import", "--force", "--file", this.write("state.json", state)]));
  }

  /** Gives a function that puts the state and AWS back as they are now. */
  snapshot() {
    const path = ".pulumi/stacks/shop/dev.json";
    const state = this.read(path);
    const restoreAws = this.aws.snapshot();
    return () => {
      this.write(path, state);
      // The backend keeps the file's checksum beside it.
      rmSync(join(this.dir, `${path}.attrs`), { force: true });
      restoreAws();
    };
  }

  /** Puts a shell script in the way of the exports of the pack, the transform and the audit. Returns the environment for the run. */
  interceptCli(script) {
    const path = this.write("intercept/pulumi", `#!/bin/sh\n${script}\nexec "${pulumiCli()}" "$@"\n`, 0o755);
    const preloads = [this.env.NODE_OPTIONS, `--require ${join(__dirname, "plugins/intercept-cli.cjs")}`];
    return { PATH: dirname(path) + delimiter + this.env.PATH, INTERCEPT_CLI: path, NODE_OPTIONS: preloads.join(" ") };
  }
}

/** A bed for the enclosing `describe`. */
export function useBed(options = {}) {
  const bed = new Bed();
  before(() => bed.start(options));
  after(() => bed.stop());
  // An assertion on findings cannot tell a run that passed from one that broke before its policies ran.
  afterEach(function () {
    if (this.currentTest.state === "failed" && bed.lastRun)
      console.error(`The last run before "${this.currentTest.title}" failed:\n${bed.lastRun}`);
  });
  return bed;
}
