import assert from "node:assert/strict";
import { adapt } from "../../policies/adapter";
import { createSession } from "../../policies/session";

const resource = (type, name) => ({ type, name, urn: `urn:pulumi:dev::shop::${type}::${name}`, props: {}, opts: {} });
const fail = () => {
  throw new TypeError("SECRET");
};

async function violations(hook, args) {
  const session = createSession({
    mode: "update",
    env: {},
    config: {},
    now: Date.now,
    warn() {},
    secretPathsOf: () => [],
    isMandatory: () => undefined,
  });
  const definition = {
    name: "no-live-group-removal",
    options: {},
    covers: (type) => type === "group",
    checkResource: fail,
    checkStack: fail,
  };
  const policy = adapt(definition, () => session, false);
  const messages = [];
  const getConfig = () => ({ waivers: [{ resource: "waived", reason: "why" }] });
  await policy[hook]({ ...args, getConfig }, (message) => messages.push(message));
  return messages;
}

describe("an exception in a policy", () => {
  it("becomes a finding that does not repeat its text", async () => {
    const [message] = await violations("validateResource", resource("group", "web"));
    assert.match(message, /"web": could not verify/);
    assert.doesNotMatch(message, /SECRET/);
  });

  it("in the stack hook is not hidden by the waiver of one group", async () => {
    const resources = [
      resource("group", "waived"),
      resource("group", "web"),
      resource("pulumi:pulumi:Stack", "shop-dev"),
    ];
    assert.match((await violations("validateStack", { resources })).join(), /could not verify/);
  });
});
