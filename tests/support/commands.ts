// Takes what a message prints for the user to run or to paste.
import * as pulumi from "@pulumi/pulumi";
import assert from "node:assert/strict";

/** Does to the stand-in AWS what the `aws` command in the text asks, which has to name this owner's group. */
export function obey(aws, owner, text) {
  const [command] = /aws (eks|ecs|autoscaling) update-[^`\n]*/.exec(text) ?? assert.fail(`no command in: ${text}`);
  const group = aws.of(owner);
  const [, name] = /--(?:nodegroup-name|auto-scaling-group-name|service) (\S+)/.exec(command);
  assert.equal(name, group.tags["eks:nodegroup-name"] ?? group.name.split("/").at(-1));
  const sizes = [...command.matchAll(/(min|max|desired)(?:Size=|-size |-capacity |-count )(\d+)/g)];
  aws.resize(group, Object.fromEntries(sizes.map(([, size, value]) => [size, Number(value)])));
}

/** The value of the option `aliases` that a message gives for Node.js. */
export function aliasIn(text) {
  const [, source] = /aliases: (\[\{.*?\}\])/.exec(text) ?? assert.fail(`no alias in: ${text}`);
  return new Function("pulumi", `return ${source}`)(pulumi);
}
