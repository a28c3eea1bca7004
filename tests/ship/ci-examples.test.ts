// Runs the shell steps of each CI example as they are written, in a project that does not depend on the pack.
import assert from "node:assert/strict";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import { exec, succeeded, useBed } from "../support/bed";
import { startRegistry } from "../support/registry";
import { poolSource, repositoryOf } from "../support/shipping";
import { pulumiCli, root } from "../support/tools";

const example = (name) => parse(readFileSync(join(root, "examples", name), "utf8"));
const stepOf = (job, name) => job.steps.find((step) => step.name?.startsWith(name)).run;

// A project's folder needs a Node language host.
if (existsSync(join(dirname(realpathSync(pulumiCli())), "pulumi-language-nodejs"))) {
  describe("the CI examples", function () {
    this.timeout(600_000);
    const bed = useBed();
    const project = join(bed.dir, "project");
    const shell = (script, env = {}) =>
      exec("bash", ["-eo", "pipefail", "-c", script], { cwd: project, env: { ...bed.env, ...env } });
    const edit = (max, opts = { ignoreChanges: ["scalingConfig.desiredSize"] }) =>
      bed.write("project/index.js", poolSource(max, opts));
    const github = example("github-actions.yml").jobs.pulumi;
    const run = (name, STAGE = github.env.STAGE) =>
      shell(stepOf(github, name), { STAGE, NUMBER: "1", GITHUB_STEP_SUMMARY: bed.write("summary.md", "") });
    let registry;

    function assertBlocked({ code, output }) {
      assert.notEqual(code, 0);
      assert.match(output, /from 40 nodes to 2/);
      assert.equal(bed.aws.size("pool"), 40);
    }

    before(async () => {
      registry = await startRegistry();
      const gh = bed.write("bin/gh", '#!/bin/sh\ncat "$5"\n', 0o755);
      Object.assign(bed.env, registry.env, {
        ...{ CAPACITY_GUARD_URL: `file://${await repositoryOf(bed)}`, CAPACITY_GUARD_REF: "pinned", STACK: "dev" },
        ...{
          RUNNER_TEMP: dirname(bed.write("runner/file", "")),
          TMPDIR: join(bed.dir, "runner"),
          PATH: dirname(gh) + delimiter + bed.env.PATH,
        },
      });
      bed.write("project/Pulumi.yaml", bed.read("Pulumi.yaml"));
      bed.write("project/package.json", { name: "shop", main: "index.js", dependencies: { "@pulumi/pulumi": "*" } });
      edit(50);
      succeeded(await shell("npm install && pulumi up --yes --stack dev"));
      bed.aws.scale("pool", 40);
      edit(60);
    });
    after(() => registry.stop());

    it("GitHub: blocks the preview, comments on the pull request, and blocks the deployment", async () => {
      succeeded(await run("Install"));
      assertBlocked(await run("Preview"));
      assert.match(succeeded(await run("Show")).stdout, /^\*\*Blocked[^]*### Capacity Guard[^]*from 40 nodes to 2/);
      assertBlocked(await run("Deploy"));
    });

    it("GitHub: its comment tells a finding that does not block, and a failure that is no policy's", async () => {
      succeeded(await run("Preview", "1-advisory"));
      assert.match(succeeded(await run("Show")).stdout, /^\*\*Not blocked[^]*from 40 nodes to 2/);
      bed.write("project/index.js", "throw new Error('a bug');");
      assert.notEqual((await run("Preview")).code, 0);
      assert.match(succeeded(await run("Show")).stdout, /^\*\*The preview failed/);
      edit(60);
    });

    it("GitLab: blocks the preview, keeps its report, and blocks the deployment", async () => {
      const { default: common, variables, preview, deploy } = example("gitlab-ci.yml");
      assert.match(common.image.name, /:\d+\.\d+\.\d+$/);
      const CAPACITY_GUARD_REPORT = preview.variables.CAPACITY_GUARD_REPORT.replace("$CI_PROJECT_DIR", project);
      const setUp = succeeded(await shell([...common.before_script, 'echo "$GUARD"'].join("\n")));
      const env = { ...variables, GUARD: setUp.stdout.trim().split("\n").at(-1), CAPACITY_GUARD_REPORT };
      assertBlocked(await shell(preview.script.join("\n"), env));
      assert.equal(JSON.parse(bed.read(`project/${preview.artifacts.paths[0]}`)).groups[0].outcome, "shrinks");
      assertBlocked(await shell(deploy.script.join("\n"), env));
    });

    it("the nightly audit fails for an armed group, and passes once its advice is taken", async () => {
      const job = example("nightly-audit.yml").jobs.audit;
      const [account, otherAccount] = job.strategy.matrix.account;
      const audit = (ACCOUNT) =>
        shell(stepOf(job, "Audit"), { ACCOUNT, GITHUB_STEP_SUMMARY: bed.write("summary.md", "") });
      succeeded(await shell(stepOf(job, "Install")));
      succeeded(await shell(`pulumi stack tag set aws-account ${account} --stack dev`));
      edit(50, {});
      succeeded(await shell("pulumi up --yes --stack dev"));
      assert.equal((await audit(account)).code, 1);
      assert.match(bed.read("summary.md"), /\| pool \| 2 \| 40 \| 38 \| armed \|.*refresh&#58; always/);

      edit(50);
      bed.write("project/Pulumi.yaml", `${bed.read("Pulumi.yaml")}options: { refresh: always }\n`);
      succeeded(await shell("pulumi up --yes --stack dev"));
      bed.aws.scale("pool", 45);
      succeeded(await audit(account));
      assert.match(bed.read("summary.md"), /\| pool \| 40 \| 45 \| 5 \| stale \|/);
      assert.match((await audit(otherAccount)).output, /no stack matches/);
    });
  });
}
