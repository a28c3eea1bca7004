// Does to the stand-in AWS what a printed `aws` command asks.
import assert from "node:assert/strict";

/** `text` has a command that resizes the group of this owner, and has to name that group. */
export function obey(aws, owner, text) {
  const [command] = /aws (eks|ecs|autoscaling) update-[^`\n]*/.exec(text) ?? assert.fail(`no command in: ${text}`);
  const group = aws.of(owner);
  const [, name] = /--(?:nodegroup-name|auto-scaling-group-name|service) (\S+)/.exec(command);
  assert.equal(name, group.tags["eks:nodegroup-name"] ?? group.name.split("/").at(-1));
  const sizes = [...command.matchAll(/(min|max|desired)(?:Size=|-size |-capacity |-count )(\d+)/g)];
  aws.resize(group, Object.fromEntries(sizes.map(([, size, value]) => [size, Number(value)])));
}
