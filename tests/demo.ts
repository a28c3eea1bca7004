// The outage, the block and the cure, with the real Pulumi CLI against a stand-in AWS on loopback.
import assert from "node:assert/strict";
import { keepLiveSize } from "../transform";
import { Bed, succeeded } from "./support/bed";
import { ignoreSize, nodeGroup } from "./support/programs";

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

  say("A node group is deployed with desiredSize 2, and an autoscaler grows it.");
  await bed.deploy(() => nodeGroup("workers", { max: 20 }));
  bed.aws.scale("workers", 10);
  nodes(10);
  const beforeTheEdit = await bed.state();

  say("Without the pack, someone raises maxSize from 20 to 30.");
  const edit = () => nodeGroup("workers", { max: 30 });
  show("pulumi up", await bed.deploy(edit));
  nodes(2);

  say("Back to before the edit. Now the same edit, with the pack.");
  await bed.setState(beforeTheEdit);
  bed.aws.scale("workers", 10, { max: 20 });
  const blocked = await bed.preview(edit);
  show("pulumi preview --policy-pack .", blocked);
  assert.notEqual(blocked.code, 0);
  assert.match(blocked.about("workers"), /from 10 nodes to 2/);
  nodes(10);

  say('One fix: ignoreChanges: ["scalingConfig.desiredSize"], and --refresh.');
  const fixed = await bed.up(() => nodeGroup("workers", { max: 30 }, ignoreSize), { flags: ["--refresh"] });
  show("pulumi up --refresh --policy-pack .", succeeded(fixed));
  assert.equal(bed.aws.of("workers").max, 30);
  nodes(10);

  say(
    "The lasting one: keepLiveSize(). The group grows to 23, and maxSize goes to 40 with no refresh or ignoreChanges.",
  );
  bed.aws.scale("workers", 23);
  const kept = await bed.up(() => [keepLiveSize(), nodeGroup("workers", { max: 40 })]);
  show("pulumi up --policy-pack .", succeeded(kept));
  assert.equal(bed.aws.of("workers").max, 40);
  nodes(23);
}

const bed = new Bed();
bed
  .start()
  .then(main)
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => bed.stop());
