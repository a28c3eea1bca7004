// The outage, the audit, the block and the cure, with the real Pulumi CLI against a stand-in AWS on loopback.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { keepLiveSize } from "../transform";
import { Bed, succeeded } from "./support/bed";
import { ignoreSize, nodeGroup } from "./support/programs";
import { root } from "./support/tools";

const say = (text) => console.log(`\n=== ${text}\n`);

function show(command, { output }) {
  const lines = output.split("\n").filter((line) => !line.startsWith("@ "));
  console.log(`$ ${command}\n${lines.join("\n").trim()}`);
}

async function main(bed) {
  const nodes = (expected) => {
    assert.equal(bed.aws.size("workers"), expected);
    console.log(`\n>>> The group runs ${expected} nodes.`);
  };
  const workers = (max) => () => nodeGroup("workers", { max }, ignoreSize);

  say("A node group is deployed with desiredSize 2, which it ignores, and an autoscaler grows it.");
  await bed.deploy(workers(50));
  bed.aws.scale("workers", 40);
  nodes(40);
  const beforeTheEdit = await bed.state();

  say("The outage: without the pack, someone raises maxSize from 50 to 60.");
  show("pulumi up --yes", succeeded(await bed.previewAndUp(workers(60), { pack: null })));
  nodes(2);

  say("Back to before the edit. The audit sees it coming.");
  await bed.setState(beforeTheEdit);
  bed.aws.scale("workers", 40, { max: 50 });
  const audit = await bed.audit(["--all"]);
  show("capacity-guard audit --all", audit);

  say("The block: the same edit, with the pack.");
  const blocked = await bed.preview(workers(60));
  show("pulumi preview --policy-pack .", blocked);
  assert.deepEqual([audit.code, blocked.code !== 0], [1, true]);
  nodes(40);

  say("The cure: the same edit under keepLiveSize(), with no refresh and no ignoreChanges.");
  const kept = await bed.previewAndUp(() => [keepLiveSize(), nodeGroup("workers", { max: 60 })]);
  show("pulumi up --yes --policy-pack .", succeeded(kept));
  assert.doesNotMatch(kept.output, /unchecked/);
  assert.equal(bed.aws.of("workers").max, 60);
  nodes(40);

  // The README quotes this run.
  const quoted = [...readFileSync(join(root, "README.md"), "utf8").matchAll(/```text\n([^]*?)```/g)];
  assert.equal(quoted.length, 2);
  for (const line of quoted.flatMap(([, text]) => text.split("\n")))
    assert.ok((blocked.output + audit.output).includes(line.trim()), line);
}

const bed = new Bed();
bed
  .start({ shortcuts: false })
  .then(main)
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => bed.stop());
