// Times whole runs of the real CLI with this pack, an empty pack and a template-style pack. See docs/performance.md.
//
// A whole run takes an hour or more. The tests' own build of the CLI has no inlining, so put a released CLI on PATH to
// compare with other figures. The programs are inline, so they hide none of the pack's waiting. Memory is the peak
// resident size of the pack's process, without the export's. Measure the audit with `--only audit`, since Linux can
// charge a new process with the size of a large parent.
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { keepLiveSize } from "../../transform";
import { Bed, ONE_CHECKPOINT, succeeded } from "../support/bed";
import { amongOthers, armedGroups, fleet, largeTemplates, newGroups, templates } from "../support/fleet";
import { root } from "../support/tools";
import { measureAudit } from "./audit";
import { median } from "./median";
import { measurePython } from "./python";

const { values: options } = parseArgs({
  options: { pairs: { type: "string", default: "15" }, only: { type: "string" }, "skip-template": { type: "boolean" } },
});
const packs = { floor: join(__dirname, "floor"), guard: root, template: join(__dirname, "template") };
const stacks = {
  none: { groups: 0 },
  "4-groups": { groups: 4 },
  "10-groups": { groups: 10 },
  "200-groups": { groups: 200 },
  "200-groups-up": { groups: 200, command: "up" },
  "200-groups-transform": { groups: 200, transform: true },
  "10-of-310-transform": { groups: 10, transform: true, programOf: amongOthers },
  // Each run deletes the groups of the one before. They are empty, or the pack would warn of each.
  "100-new-groups-up": { groups: 100, command: "up", programOf: newGroups, live: 0, mostPairs: 7 },
  "100-findings-up": { groups: 100, command: "up", programOf: armedGroups, live: 10, mostPairs: 3 },
  "100-slow-templates-up": {
    groups: 100,
    command: "up",
    programOf: templates,
    latency: 2000,
    against: "preview",
    mostPairs: 3,
  },
  "30-large-templates": { groups: 30, programOf: largeTemplates, mostPairs: 3 },
  "25mb-state": { groups: 10, padding: 25, mostPairs: 5 },
  "100mb-state": { groups: 10, padding: 100, mostPairs: 5 },
  // Last, because the Pulumi SDK keeps about 100 MB in this process after each such run.
  "2000-groups": { groups: 2000, mostPairs: 5 },
};

/** Has the pack's export print the stack's state with that many megabytes of other resources added. */
async function padded(bed, megabytes) {
  const state = await bed.state();
  const tags = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`key-${i}`, `value-${i}-${"x".repeat(20)}`]));
  const filler = (i) => ({
    urn: `urn:pulumi:dev::shop::aws:s3/bucket:Bucket::pad-${i}`,
    type: "aws:s3/bucket:Bucket",
    inputs: { tags },
    outputs: { tags },
  });
  const count = (megabytes * 1e6) / JSON.stringify(filler(0)).length;
  for (let i = 0; i < count; i++) state.deployment.resources.push(filler(i));
  return bed.interceptCli(`exec cat "${bed.write("padded.json", state)}"`);
}

async function measure({ groups, command = "preview", padding = 0, transform = false, mostPairs = Infinity, ...rest }) {
  const { programOf = fleet, live, latency = 50, against } = rest;
  const bed = await new Bed().start({ shortcuts: false });
  try {
    succeeded(await bed.pulumi(["config", "set", "aws:region", bed.env.AWS_REGION]));
    await bed.deploy(programOf(groups, 20), { logEvents: false });
    bed.aws.latency = latency;
    const common = { ...ONE_CHECKPOINT, ...(padding && (await padded(bed, padding))) };
    let max = 20;
    const run = async (pack, env = {}) => {
      if (live !== undefined) [...bed.aws.groups.values()].forEach(({ owner }) => bed.aws.scale(owner, live));
      const declare = programOf(groups, ++max);
      const isFloor = pack === "floor";
      // The transform is timed alone, so both sides of its pairs have the empty pack.
      const result = await bed[isFloor && against ? against : command](
        () => [transform && pack === "guard" && keepLiveSize(), declare()],
        {
          pack: packs[transform ? "floor" : against ? "guard" : pack],
          config: live && !isFloor ? { all: "advisory" } : undefined,
          env: { ...common, ...env, ...(live && { CAPACITY_GUARD_REPORT: "report.json" }) },
          logEvents: false,
        },
      );
      if (succeeded(result).warnings.length > 0) throw new Error(result.output);
      return { time: result.milliseconds, calls: bed.aws.calls.length };
    };
    const peak = async (pack) => {
      await run(pack, {
        NODE_OPTIONS: `--require ${join(__dirname, "peak-memory.cjs")}`,
        PEAK_MEMORY_FILE: join(bed.dir, "peak"),
      });
      return Math.round(Number(bed.read("peak").split("\n").at(-1)) / 1024);
    };
    const pairs = async (pack, count) => {
      const results = [];
      for (let i = 0; i < count; i++) {
        const pair = {};
        for (const name of i % 2 ? [pack, "floor"] : ["floor", pack]) pair[name] = await run(name);
        results.push({ floor: pair.floor.time, ratio: pair[pack].time / pair.floor.time, calls: pair[pack].calls });
      }
      return results;
    };

    // These two also warm the caches.
    const memory = { floor: await peak("floor"), guard: await peak("guard") };
    const guard = await pairs("guard", Math.min(Number(options.pairs), mostPairs));
    const [template] =
      options["skip-template"] || padding || transform || programOf !== fleet ? [] : await pairs("template", 1);
    const ratios = guard.map(({ ratio }) => ratio);
    return {
      "floor (s)": (median(guard.map(({ floor }) => floor)) / 1000).toFixed(2),
      ratio: median(ratios).toFixed(2),
      range: `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`,
      calls: Math.max(...guard.map(({ calls }) => calls)),
      "peak MB (floor)": `${memory.guard} (${memory.floor})`,
      "report: written/size": live
        ? (Number(bed.read("peak.written")) / bed.read("report.json").length).toFixed(1)
        : "-",
      "template ratio": template?.ratio.toFixed(1) ?? "-",
      "template calls": template?.calls ?? "-",
    };
  } finally {
    await bed.stop();
  }
}

async function main() {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, ${options.pairs} pairs`);
  const table = {};
  const others = {
    python: () => measurePython(Number(options.pairs)),
    audit: async () => ({ audit: await measureAudit(Math.min(Number(options.pairs), 5)) }),
  };
  for (const name of options.only?.split(",") ?? Object.keys({ ...stacks, ...others })) {
    console.error(`Measuring ${name} ...`);
    Object.assign(table, others[name] ? await others[name]() : { [name]: await measure(stacks[name]) });
  }
  console.table(table);
}

void main();
