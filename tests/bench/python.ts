// Times a Python preview of ten node groups with keep_live_size(), against the same with plain ignore_changes.
import { Bed, succeeded } from "../support/bed";
import { python } from "../support/languages";
import { ng, programOf, withPlainIgnoreChanges } from "../support/transform/declarations";
import { median } from "./median";

const groups = (max) => Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`group-${i}`, ng({ max })]));

export async function measurePython(pairs) {
  const bed = await new Bed().start();
  try {
    python.setUp(bed);
    await bed.deploy(python.program(bed, programOf(groups(40))));
    bed.aws.latency = 50;
    const programs = { floor: withPlainIgnoreChanges(programOf(groups(50))), kept: programOf(groups(50)) };
    const results = [];
    for (let i = 0; i < pairs; i++) {
      const times = {};
      for (const side of i % 2 ? ["kept", "floor"] : ["floor", "kept"]) {
        const run = await bed.preview(python.program(bed, programs[side]), { pack: null, logEvents: false });
        times[side] = succeeded(run).milliseconds;
      }
      results.push(times);
    }
    const ratios = results.map(({ kept, floor }) => kept / floor);
    return {
      "floor (s)": (median(results.map(({ floor }) => floor)) / 1000).toFixed(2),
      ratio: median(ratios).toFixed(2),
      range: `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`,
    };
  } finally {
    bed.stop();
  }
}
