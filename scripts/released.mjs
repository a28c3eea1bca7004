// Runs a command with a released terraform-provider-aws as the provider under test. It needs Linux, and what
// real-stack.mjs sets up. RELEASED=5.100.0 picks the binary that aws v6 wraps.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { AWS_SDK_VERSION, buildGo, installFromConda, runCommandLine } from "./install.mjs";

/** For each binary, a release of Pulumi's aws provider that behaves as it does. */
const AWS_VERSIONS = { "6.46.0": AWS_SDK_VERSION, "5.100.0": "6.83.0" };

const { env } = process;
const version = env.RELEASED ?? "6.46.0";
const folder = `.cache/released-${version}`;
const bridge = ".cache/real/bin/released-aws";

installFromConda(folder, `terraform-provider-aws=${version}`, "--no-deps");
buildGo(bridge, "released", ".", `main.version=${AWS_SDK_VERSION}`);

const binary = readdirSync(folder, { recursive: true }).find((path) => /\/terraform-provider-aws_v[\d.]+$/.test(path));
env.TERRAFORM_PROVIDER = resolve(folder, binary);
env.BRIDGED_PROVIDER = resolve(bridge);
env.AWS_VERSION ??= AWS_VERSIONS[version];

runCommandLine();
