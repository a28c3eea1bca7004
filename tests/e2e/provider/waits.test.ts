// The provider's two waits: for an Auto Scaling group's size after a new min, and for a node group's upgrade.
import assert from "node:assert/strict";
import { keepLiveSize } from "../../../transform";
import { succeeded, useBed } from "../../support/bed";
import { asg, ignoreCapacity, ignoreSize, nodeGroup, only, POLICY } from "../../support/programs";

const config = only(POLICY);
const failedIn = (run) =>
  run.events.flatMap(({ resOpFailedEvent }) => resOpFailedEvent?.metadata.urn.split("::").at(-1) ?? []).sort();

describe("a new min for an Auto Scaling group that is stored at 2 and runs 8", () => {
  const bed = useBed();
  const EDITS = {
    ignored: [{ minSize: 3 }, ignoreCapacity],
    omitted: [{ minSize: 3 }],
    "with-max": [{ minSize: 3, maxSize: 30 }, ignoreCapacity],
    "up-to-live": [{ minSize: 8 }, ignoreCapacity],
    "above-live": [{ minSize: 9 }, ignoreCapacity],
    "no-wait": [{ minSize: 3 }, ignoreCapacity],
    "only-max": [{ maxSize: 30 }, ignoreCapacity],
  };
  /** The same edits are made once for each of these ways, on groups of their own. */
  const WAYS = ["alone", "refreshed", "kept"];
  const namesOf = (way) => Object.keys(EDITS).map((name) => `${way}-${name}`);
  const endsOf = (way) =>
    namesOf(way).map((name) => [bed.aws.of(name).min, bed.aws.lowest.get(name), bed.aws.size(name)]);

  const program = (edited) => () => {
    keepLiveSize({ except: ["alone-*", "refreshed-*"] });
    for (const way of WAYS) {
      for (const [name, [edit, opts]] of Object.entries(EDITS)) {
        const own = {
          ...(name === "omitted" && { desired: null }),
          ...(name === "no-wait" && { waitForCapacityTimeout: "0" }),
        };
        asg(`${way}-${name}`, { ...own, ...(edited.includes(way) && edit) }, opts);
      }
    }
  };
  let preview;

  before(async () => {
    await bed.deploy(program([]));
    for (const name of WAYS.flatMap(namesOf)) bed.aws.scale(name, 8);
  });

  it("is blocked exactly where the update then fails", async () => {
    preview = await bed.preview(program(["alone"]), { config });
    const update = await bed.up(program(["alone"]), { pack: null, flags: ["--continue-on-error"] });
    assert.deepEqual(preview.flagged(), failedIn(update));
    assert.deepEqual(failedIn(update), ["alone-ignored", "alone-omitted", "alone-with-max"]);
    assert.match(update.output, /want exactly 3 healthy/);
    assert.doesNotMatch(preview.about("alone-ignored"), /allowDownTo/);
    // The min was applied, and a refresh stores it.
    succeeded(await bed.pulumi(["refresh", "--yes", "--skip-preview", "--target", "**::alone-*"]));
  });

  it("goes through with the transform, and ends as it did without it", async () => {
    succeeded(await bed.previewAndUp(program(["alone", "kept"]), { config }));
    assert.deepEqual(endsOf("kept"), endsOf("alone"));
  });

  it("goes through with the fix that is printed", async () => {
    for (const name of preview.flagged()) assert.match(preview.about(name), /\nFix: run with --refresh\. /);
    succeeded(await bed.previewAndUp(program(WAYS), { config, flags: ["--refresh"] }));
    assert.deepEqual(endsOf("refreshed"), endsOf("alone"));
  });
});

describe("a node group that runs 8, and grows to its max of 12 during an upgrade", () => {
  const bed = useBed();
  const template = (version) => ({ launchTemplate: { id: "lt-0a1", version } });
  const EDITS = {
    version: { max: 20, version: "1.31" },
    release: { max: 20, releaseVersion: "1.30.2-20260101" },
    template: { max: 20, ...template("2") },
    raise: { desired: 10, version: "1.31" },
    "upgrade-alone": { version: "1.31" },
    "bounds-alone": { max: 20 },
    "at-max": { max: 20, version: "1.31" },
  };
  const start = { max: 12, version: "1.30", releaseVersion: "1.30.1-20250101", ...template("1") };
  const program = (editOf) => () => {
    keepLiveSize({ except: ["apart"] });
    for (const name of Object.keys(EDITS)) nodeGroup(name, { ...start, ...editOf(name) });
    nodeGroup("apart", { ...start, ...editOf("apart") }, ignoreSize);
  };

  before(async () => {
    await bed.deploy(program(() => ({})));
    for (const name of [...Object.keys(EDITS), "apart"]) {
      bed.aws.scale(name, name === "at-max" ? 12 : 8);
      bed.aws.growthInUpgrade.set(name, 12);
    }
  });

  it("is blocked by the pack, and warned of by the transform, exactly where it then loses nodes", async () => {
    const edited = program((name) => EDITS[name]);
    const preview = await bed.preview(edited, { config });
    await bed.deploy(edited);
    const names = Object.keys(EDITS).sort();
    const shrunk = names.filter((name) => bed.aws.rolled.has(name) && bed.aws.size(name) < 12);
    assert.deepEqual(shrunk, ["raise", "release", "template", "version"]);
    assert.deepEqual(preview.flagged(), shrunk);
    assert.deepEqual(
      names.filter((name) => /only after its upgrade/.test(preview.said(name))),
      shrunk,
    );
    assert.match(
      preview.about("version"),
      /could not verify[^]*\nFix: deploy the new sizes and the new version .* apart/,
    );
  });

  it("keeps every node when the two are deployed apart, as it is told", async () => {
    const withApart = (edit) => program((name) => (name === "apart" ? edit : EDITS[name]));
    const preview = await bed.preview(withApart(EDITS.version), { config });
    assert.match(preview.about("apart"), /Fix: hold the new version .* back .*, and run with --refresh\./);
    succeeded(await bed.previewAndUp(withApart({ max: 20 }), { config, flags: ["--refresh"] }));
    succeeded(await bed.previewAndUp(withApart(EDITS.version), { config }));
    assert.deepEqual([bed.aws.of("apart").max, bed.aws.size("apart")], [20, 12]);
  });
});

describe("a new min for an Auto Scaling group that runs 10, and whose wait has rules of its own", () => {
  const bed = useBed();
  const OWN = { balanced: { waitForElbCapacity: 2 }, weighted: {} };
  const names = Object.keys(OWN);
  const program = (edit) => () => names.forEach((name) => asg(name, { ...OWN[name], ...edit }, ignoreCapacity));
  const flags = ["--refresh"];

  it("is told to turn the wait off, since it hangs even with a refresh", async () => {
    await bed.deploy(program({}));
    bed.aws.scale("balanced", 10);
    bed.aws.scale("weighted", 10, { weights: { "c5.xlarge": 4 } });
    const blocked = await bed.preview(program({ min: 3 }), { config });
    for (const name of names) {
      assert.match(blocked.about(name), /\nFix: set waitForCapacityTimeout to "0" for this one update\.(?!.*keepLive)/);
    }
    succeeded(await bed.previewAndUp(program({ min: 3, waitForCapacityTimeout: "0" }), { config }));
    for (const name of names) assert.deepEqual([bed.aws.of(name).min, bed.aws.lowest.get(name)], [3, 10]);

    const refreshed = await bed.preview(program({ min: 4 }), { config, flags });
    assert.match(refreshed.about("balanced"), /waits for exactly 2, its waitForElbCapacity/);
    const update = await bed.up(program({ min: 4 }), { pack: null, flags: [...flags, "--continue-on-error"] });
    assert.deepEqual(failedIn(update), names);
  });
});
