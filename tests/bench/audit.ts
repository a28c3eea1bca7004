// Times the audit of 100 stacks against their exports alone, and compares its memory with that for 10.
import { join } from "node:path";
import pLimit from "p-limit";
import { Bed, succeeded } from "../support/bed";
import { fleet } from "../support/fleet";
import { median } from "./median";

const CONCURRENCY = 8;

export async function measureAudit(pairs) {
  const bed = await new Bed().start({ shortcuts: false });
  try {
    await bed.deploy(fleet(4, 20));
    // Copies of one stack, each with groups of its own and a megabyte of something else.
    const checkpoint = JSON.parse(bed.read(".pulumi/stacks/shop/dev.json"));
    checkpoint.checkpoint.latest.resources[0].outputs = { filler: "x".repeat(1e6) };
    const originals = [...bed.aws.groups.values()];
    const names = Array.from({ length: 99 }, (_, i) => `copy${i}`);
    for (const name of names) {
      const own = (text) => text.replaceAll("group-", `${name}-`);
      bed.write(
        `.pulumi/stacks/shop/${name}.json`,
        own(JSON.stringify(checkpoint)).replace(/(urn:pulumi:|shop\/)dev\b/g, `$1${name}`),
      );
      originals.forEach((group) => bed.aws.add(JSON.parse(own(JSON.stringify(group)))));
    }
    bed.aws.latency = 50;

    const limit = pLimit(CONCURRENCY);
    const exportOne = async (name) => void succeeded(await bed.pulumi(["stack", "export", "--stack", name]));
    const audit = async (args, env = {}) =>
      succeeded(await bed.audit([...args, "--concurrency", `${CONCURRENCY}`], env));
    const sides = {
      floor: () => Promise.all(["dev", ...names].map((name) => limit(exportOne, name))),
      audit: () => audit(["--all"]),
    };
    const peak = async (args) => {
      await audit(args, {
        NODE_OPTIONS: `--require ${join(__dirname, "peak-memory.cjs")}`,
        PEAK_MEMORY_FILE: join(bed.dir, "peak"),
      });
      return Math.round(Number(bed.read("peak").split("\n").at(-1)) / 1024);
    };
    const memory = [await peak(["--stack", ...names.slice(0, 10)]), await peak(["--all"])];

    const results = [];
    for (let i = 0; i < pairs; i++) {
      const times = {};
      for (const side of i % 2 ? ["audit", "floor"] : ["floor", "audit"]) {
        const started = performance.now();
        await sides[side]();
        times[side] = performance.now() - started;
      }
      results.push(times);
    }
    const ratios = results.map(({ floor, audit }) => audit / floor);
    return {
      "floor (s)": (median(results.map(({ floor }) => floor)) / 1000).toFixed(2),
      ratio: median(ratios).toFixed(2),
      range: `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`,
      calls: bed.aws.calls.length,
      "peak MB (floor)": `${memory[1]} (${memory[0]} for 10 stacks)`,
    };
  } finally {
    await bed.stop();
  }
}
