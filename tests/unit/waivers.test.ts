import assert from "node:assert/strict";
import { matches } from "../../core/model/patterns";
import { parseWaivers, standings } from "../../core/model/waivers";
import { waiverToPaste } from "../../core/output/waiver-text";

const POLICY = "no-shrink-below-live";
const valid = { resource: "web", reason: "why", expires: "2030-06-30", allowDownTo: 3 };
const parse = (fields) => parseWaivers(POLICY, [{ ...valid, ...fields }], "policy");
const about = (name) => ({ name, urn: `urn:pulumi:prod::shop::aws:autoscaling/group:Group::${name}` });

describe("a waiver's fields", () => {
  for (const [key, given, read] of [
    ["allowDownTo", "3", 3],
    ["allowDownTo", 0, 0],
    ["expires", "2030-06-30T00:00:00Z", "2030-06-30"],
    ["expires", "2030-06-30 00:00:00 +0000 UTC", "2030-06-30"],
    ["resource", 2024, "2024"],
  ]) {
    it(`read ${key}: ${JSON.stringify(given)}`, () => assert.equal(parse({ [key]: given }).waivers[0][key], read));
  }

  const faulty = {
    allowDownTo: [undefined, null, "", " ", -1, 1.5, "1,000", "010", "1e1", true, [3]],
    expires: [
      undefined,
      null,
      "",
      "2030-02-30",
      "2030-13-01",
      "30-06-2030",
      20300630,
      "2030-06-30T23:00:00-08:00",
      "never",
    ],
    reason: [undefined, " ", true],
    resource: [undefined, "", ["web"]],
  };
  for (const [key, values] of Object.entries(faulty)) {
    it(`refuse a faulty ${key}`, () => {
      for (const value of values) {
        const { waivers, errors } = parse({ [key]: value });
        assert.deepEqual(waivers, [], JSON.stringify(value));
        assert.match(errors.join(), new RegExp(`waivers\\[0\\].${key} is .*Allowed: `));
      }
    });
  }

  it("refuse an empty or misspelt expires even where it is optional, since that would be for good", () => {
    for (const fields of [{ expires: null }, { expires: "" }, { expiry: "2030-01-01" }]) {
      assert.deepEqual(
        parseWaivers("no-live-group-removal", [{ resource: "web", reason: "why", ...fields }], "policy").waivers,
        [],
      );
    }
  });
});

describe("a waiver", () => {
  for (const [pattern, name, expected] of [
    ["web", "web-2", false],
    ["w.b", "web", false],
    ["web*", "web", true],
    ["*-a-*", "x-a-y", true],
    ["ab*ba", "aba", false],
    ["*prod*", "web", false],
    ["urn:pulumi:prod::*::web", "web", true],
    ["urn:pulumi:dev::*", "web", false],
    ["a\\*", "ab", false],
  ]) {
    it(`for ${pattern} ${expected ? "matches" : "does not match"} ${name}`, () =>
      assert.equal(matches(pattern, about(name)), expected));
  }

  it("is good through its last day in UTC", () => {
    const rules = { policy: POLICY, waivers: parse({}).waivers, allowStackWaivers: true };
    const at = (time) => standings({ about: about("web"), size: 3 }, rules, Date.parse(time))[0][1];
    assert.deepEqual([at("2030-06-30T23:59:59Z"), at("2030-07-01T00:00:00Z")], ["applies", "expired"]);
  });

  it("that has a starting size does not cover a group that cannot be read, where an older one does", () => {
    const rules = { policy: POLICY, waivers: [...parse({ from: 19 }).waivers, ...parse({}).waivers] };
    const found = standings({ about: about("web"), size: 3 }, rules, 0).map(([, standing]) => standing);
    assert.deepEqual(found, ["no-reading", "applies"]);
  });

  it("that is pasted covers its own resource alone, even if the name has a star", () => {
    const line = waiverToPaste({ about: about("web*"), size: 2 }, { policy: POLICY, allowStackWaivers: true }, 0)
      .split("\n")
      .at(-1);
    const [{ resource }] = parseWaivers(POLICY, [{ ...JSON.parse(line), reason: "why" }], "stack").waivers;
    assert.deepEqual([matches(resource, about("web*")), matches(resource, about("web-2"))], [true, false]);
  });
});
