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
  describe("the CI examples", () => {
    const bed = useBed();
    const project = join(bed.dir, "project");
    const shell = (script, env = {}, cwd = project) =>
      exec("bash", ["-eo", "pipefail", "-c", script], { cwd, env: { ...bed.env, ...env } });
    const edit = (max, opts = { ignoreChanges: ["scalingConfig.desiredSize"] }) =>
      bed.write("project/index.js", poolSource(max, opts));
    const { pulumi: github, comment } = example("github-actions.yml").jobs;
    const run = (name, env = {}) =>
      shell(stepOf(github, name), {
        STAGE: github.env.STAGE,
        GITHUB_STEP_SUMMARY: bed.write("summary.md", ""),
        ...env,
      });
    /** The comment on the last preview, beside the result of another stack. */
    async function commented() {
      bed.write("results/result-0/result.md", "**Not blocked.** The preview passed. (other, dev)\n\n");
      bed.write("results/result-1/result.md", bed.read("runner/result.md"));
      return succeeded(await shell(stepOf(comment, "Show"), { NUMBER: "1" }, bed.dir)).stdout;
    }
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
        ...{ CAPACITY_GUARD_URL: `file://${await repositoryOf(bed)}`, CAPACITY_GUARD_REF: "pinned" },
        ...{ FOLDER: "project", STACK: "dev" },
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
      assert.match(
        await commented(),
        /^\*\*Blocked.*\(project, dev\)[^]*### Capacity Guard[^]*from 40 nodes to 2[^]*\(other, dev\)/,
      );
      assertBlocked(await run("Deploy"));
    });

    it("GitHub: its comment tells a finding that does not block, and a failure that is no policy's", async () => {
      succeeded(await run("Preview", { STAGE: "1-advisory" }));
      assert.match(await commented(), /^\*\*Not blocked[^]*from 40 nodes to 2/);
      // Not an Error, whose stack Pulumi takes most of a minute to print on Node 20.20.
      bed.write("project/index.js", "throw 'a bug';");
      assert.notEqual((await run("Preview")).code, 0);
      assert.match(await commented(), /^\*\*The preview failed/);
      edit(60);
    });

    it("GitLab: blocks the preview, keeps its report, and blocks the deployment", async () => {
      const { default: common, variables, preview, deploy } = example("gitlab-ci.yml");
      assert.match(common.image.name, /:\d+\.\d+\.\d+$/);
      const CAPACITY_GUARD_REPORT = preview.variables.CAPACITY_GUARD_REPORT.replace("$CI_PROJECT_DIR", project);
      const setUp = succeeded(await shell([...common.before_script, 'echo "$GUARD"'].join("\n"), {}, bed.dir));
      const env = { ...variables, GUARD: setUp.stdout.trim().split("\n").at(-1), CAPACITY_GUARD_REPORT };
      assertBlocked(await shell(preview.script.join("\n"), env));
      assert.equal(JSON.parse(bed.read(`project/${preview.artifacts.paths[0]}`)).groups[0].outcome, "shrinks");
      assertBlocked(await shell(deploy.script.join("\n"), env));
      succeeded(await shell(preview.script.join("\n"), { ...env, REFRESH: "yes" }));
    });

    it("the nightly audit fails for an armed group, and passes once the size is ignored under refresh: always", async () => {
      const job = example("nightly-audit.yml").jobs.audit;
      const [account, otherAccount] = job.strategy.matrix.account;
      const audit = (ACCOUNT) =>
        shell(stepOf(job, "Audit"), { ACCOUNT, GITHUB_STEP_SUMMARY: bed.write("summary.md", "") });
      succeeded(await shell(stepOf(job, "Install")));
      succeeded(await shell(`pulumi stack tag set aws-account ${account} --stack dev`));
      edit(50, {});
      succeeded(await shell("pulumi up --yes --stack dev"));
      assert.equal((await audit(account)).code, 1);
      assert.match(bed.read("summary.md"), /\| pool \| 2 \| 40 \| 38 \| armed \| Call keepLiveSize/);

      edit(50);
      bed.write("project/Pulumi.yaml", `${bed.read("Pulumi.yaml")}options: { refresh: always }\n`);
      succeeded(await shell("pulumi up --yes --stack dev"));
      bed.aws.scale("pool", 45);
      succeeded(await audit(account));
      assert.match(bed.read("summary.md"), /\| pool \| 40 \| 45 \| 5 \| stale \|/);
      assert.match((await audit(otherAccount)).output, /no stack matches/);
    });

    it("GitHub: a stack that is listed with a refresh follows the finding's advice", async () => {
      bed.write("project/Pulumi.yaml", bed.read("Pulumi.yaml"));
      edit(70);
      assert.match((await run("Deploy")).output, /from 45 nodes to 40[^]*Fix: run with --refresh/);
      succeeded(await run("Preview", { REFRESH: "yes" }));
      succeeded(await run("Deploy", { REFRESH: "yes" }));
      assert.deepEqual([bed.aws.of("pool").max, bed.aws.lowest.get("pool")], [70, 45]);
    });
  });
}
