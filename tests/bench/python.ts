// Times a Python preview of 64 resources in a folder, against the same with no pack and plain ignore_changes.
import { join } from "node:path";
import { Bed, succeeded } from "../support/bed";
import { python } from "../support/languages";
import { root } from "../support/tools";
import { asg, ng, programOf, role, service, withPlainIgnoreChanges } from "../support/transform/declarations";
import { median } from "./median";

const many = (count, name, declaration) => Array.from({ length: count }, (_, i) => [`${name}-${i}`, declaration]);

/** An edit of a node group's max makes the transform send its size. */
function programWith(max) {
  const groups = [
    ...many(8, "nodes", ng({ max })),
    ...many(4, "group", asg({ max })),
    ...many(4, "service", service()),
  ];
  return programOf(Object.fromEntries([...groups, ...many(48, "role", role({}))]));
}

export async function measurePython(rounds) {
  const bed = await new Bed().start({ shortcuts: false });
  try {
    python.setUp(bed);
    succeeded(await bed.pulumi(["config", "set", "aws:region", bed.env.AWS_REGION]));
    await bed.deploy(python.program(bed, programWith(40)));
    bed.aws.latency = 50;
    const edited = programWith(50);
    const sides = {
      bare: { program: withPlainIgnoreChanges(edited), pack: null },
      transform: { program: edited, pack: null },
      empty: { program: withPlainIgnoreChanges(edited), pack: join(__dirname, "floor") },
      pack: { program: withPlainIgnoreChanges(edited), pack: root },
      both: { program: edited, pack: root },
    };
    const results = [];
    for (let round = 0; round < rounds; round++) {
      const times = {};
      const order = Object.entries(sides);
      for (const [side, { program, pack }] of round % 2 ? order.reverse() : order) {
        const run = await bed.preview(python.program(bed, program), { pack, logEvents: false });
        times[side] = succeeded(run).milliseconds;
      }
      results.push(times);
    }
    const rowOf = (side) => {
      const ratios = results.map((times) => times[side] / times.bare);
      return {
        "floor (s)": (median(results.map(({ bare }) => bare)) / 1000).toFixed(2),
        ratio: median(ratios).toFixed(2),
        range: `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`,
      };
    };
    return {
      "python-transform": rowOf("transform"),
      "python-empty-pack": rowOf("empty"),
      "python-pack": rowOf("pack"),
      "python-both": rowOf("both"),
    };
  } finally {
    await bed.stop();
  }
}
