// Each kind of fix, on a bare resource and inside each component that can hold one. A user who knows nothing else pastes
// or does what each message says, until the preview passes. The program is then deployed.
import * as aws from "@pulumi/aws";
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { remember } from "../../core/model/values";
import { IN_FOLDER, ONE_CHECKPOINT, succeeded, useBed } from "../support/bed";
import { obey } from "../support/commands";
import { declaredAs, HOLDERS, LANGUAGES, sourceOf } from "../support/holders";
import { inlinePython, makeNodeProject, makePythonProject } from "../support/languages";
import { decryptedResources, partOf } from "../support/states";

const LIVE = 10;
const ALL = Object.keys(HOLDERS);
const SERVICES = ["service", "fargate", "ec2"];
const GROUPS = ALL.filter((holder) => !SERVICES.includes(holder));
const allBut = (list, ...others) => list.filter((holder) => !others.includes(holder));

const withProps = (props) => (declared) => ({ ...declared, props: { ...declared.props, ...props } });
const renamed = (declared) => ({ ...declared, name: `${declared.name}-new` });
const inTeam = (declared) => ({ ...declared, team: declared.name });
const named = (declared, holder) =>
  withProps({ [SERVICES.includes(holder) ? "name" : "nodeGroupName"]: declared.name })(declared);
const replaced = (declared, holder) =>
  withProps(SERVICES.includes(holder) ? { iamRole: "other" } : { diskSize: 50 })(declared);
const behindRole = (path) => (declared, holder) => {
  const name = `${declared.name}-role`;
  const input = SERVICES.includes(holder) ? "iamRole" : "nodeRoleArn";
  return { ...declared, idsOf: { [input]: name }, role: { type: "aws:iam/role:Role", name, props: { name, path } } };
};
const WRAPPERS = { ng: "managed", service: "ec2" };

/**
 * A case is deployed at `size` and as `before` has it, grown to LIVE, and edited. `writes: false` says that AWS must get no
 * write for it, and `ends` what becomes of a group that does not stay. `isPasted` marks a fix that can be printed code.
 * Such a case has all that the code could lose, and its state must be as it was, apart from what the fix is for.
 */
const KINDS = {
  renamed: { holders: allBut(ALL, "cfn"), edit: renamed, fix: /option .*aliases/, writes: false, isPasted: true },
  // Two that are alike cannot be paired.
  alike: {
    holders: ["ng", "managed", "fargate"],
    hasTwin: true,
    edit: renamed,
    fix: /one of the new/,
    writes: false,
    isPasted: true,
  },
  "renamed-stack": { holders: ["cfn"], edit: renamed, fix: /put the old name/, writes: false },
  "moved-in": { holders: ALL, edit: inTeam, fix: /option .*aliases/, writes: false, isPasted: true },
  "moved-out": {
    holders: ["asg", "managed", "fargate"],
    before: inTeam,
    edit: (declared) => ({ ...declared, team: undefined }),
    fix: /option .*aliases/,
    writes: false,
    isPasted: true,
  },
  wrapped: {
    holders: Object.keys(WRAPPERS),
    edit: ({ name }, holder) => declare(name, WRAPPERS[holder], LIVE),
    fix: /undo the move, since there is no safe way/,
    writes: false,
  },
  grown: { holders: allBut(ALL, "cfn"), size: 2, fix: /ignore/i, isPasted: true },
  // In Python the fix for these is the transform, which would cure every other case too.
  autoscaled: {
    holders: ["fargate", "ec2"],
    only: "TypeScript",
    size: 2,
    hasTarget: true,
    fix: /Fix: ignore "desiredCount", by/,
    writes: false,
    isPasted: true,
  },
  "grown-stack": { holders: ["cfn"], size: 2, edit: withProps({ maxSize: 30 }), fix: /set desired_?[cC]apacity/ },
  "low-max": {
    holders: GROUPS,
    size: 2,
    edit: ({ name }, holder) => declare(name, holder, 2, 5),
    fix: /raise \S+ to at least 10/,
  },
  scheduled: {
    holders: allBut(GROUPS, "cfn"),
    size: 2,
    inAws: { min: 21, max: 450, desired: 300 },
    fix: /raise \S+ to at least 450 .* set \S+ to 21 /,
  },
  replaced: { holders: ["ng", "managed", ...SERVICES], size: 2, edit: replaced, fix: /to 11 in the program/ },
  named: { holders: ["ng", "managed", ...SERVICES], before: named, edit: replaced, fix: /remove the explicit/ },
  "new-name": {
    holders: ["service", "fargate"],
    before: named,
    edit: (declared, holder) => named(renamed(declared), holder),
    keepsLogicalName: true,
    fix: /delete_?[bB]efore|remove the explicit/,
  },
  "behind-a-name": {
    holders: ["ng", "managed", ...SERVICES],
    before: behindRole("/old/"),
    edit: behindRole("/new/"),
    fix: /created first, by removing its explicit name/,
  },
  // Only aws v6, which the components use, replaces a service for this.
  drifted: {
    holders: ["fargate", "ec2"],
    propsInAws: { capacity_provider_strategy: [{ capacity_provider: "DEFAULT", weight: 1 }] },
    before: named,
    fix: /ignore "capacityProviderStrategies"|state capacity_provider_strategies/,
    isPasted: true,
    writes: false,
  },
  rolled: { holders: ["v2"], edit: withProps({ amiId: "ami-2" }), fix: /set min_?[rR]efresh/ },
  upgraded: {
    holders: ["ng", "managed"],
    before: withProps({ version: "1.30" }),
    edit: ({ name }, holder) => withProps({ version: "1.31" })(declare(name, holder, LIVE, 500)),
    fix: /the sizes first/,
  },
  hasty: {
    holders: SERVICES,
    before: (declared, holder) =>
      withProps(holder === "service" ? { waitForSteadyState: false } : { continueBeforeSteadyState: true })(declared),
    edit: replaced,
    fix: /set (wait|continue)/,
  },
  external: {
    holders: SERVICES,
    before: (declared, holder) =>
      withProps({ deploymentController: { type: "EXTERNAL" } })(KINDS.hasty.before(declared, holder)),
    edit: replaced,
    fix: /undo the edit, add the new service/,
    writes: false,
  },
};

/** Beside a new group, the pack would take a removed one for renamed. So the removals have a stack of their own. */
const REMOVALS = {
  drained: { holders: ALL, edit: () => undefined, fix: /drain it with/, ends: "deleted" },
  retained: { holders: ALL, edit: () => undefined, fix: /with the option retain_on_delete before/, ends: "retained" },
};

const PASTED = Object.fromEntries(Object.entries(KINDS).filter(([, { isPasted }]) => isPasted));

const STACKS = [
  ["each fix that is code, inline", PASTED, "TypeScript", "inline"],
  ["each fix that is code, inline", PASTED, "Python", "inline"],
  ["each kind of fix", KINDS, "TypeScript"],
  ["each kind of fix", KINDS, "Python"],
  ["each way to remove a group", REMOVALS, "Python"],
];

/** The pack pairs a renamed group with its old self by their inputs, so each case has a max of its own. */
const maxes = new Map();
const maxOf = (name) => remember(maxes, name.replace(/-twin$/, ""), () => 100 + maxes.size);

function declare(name, holder, size, max = maxOf(name)) {
  return { type: HOLDERS[holder].type, name, props: HOLDERS[holder].props(size, max) };
}

const namesOf = (name, { hasTwin }) => (hasTwin ? [name, `${name}-twin`] : [name]);

const inCamelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function setInput({ props }, path, value) {
  const keys = inCamelCase(path).split(".");
  const last = keys.pop();
  keys.reduce((holder, key) => (holder[key] ??= {}), props)[last] = value;
}

/** Two lists of one option become one list. */
function addOption(declared, option) {
  const [start] = /^\w+(: |=)\[/.exec(option) ?? [option];
  const earlier = declared.options?.find((other) => other.startsWith(start));
  const merged = earlier ? `${earlier.slice(0, -1)}, ${option.slice(start.length)}` : option;
  declared.options = [...(declared.options ?? []).filter((other) => other !== earlier), merged];
}

for (const [subject, kinds, title, place] of STACKS) {
  describe(`${subject}, in ${title}`, () => {
    const language = LANGUAGES[title];
    const bed = useBed();
    const ownKinds = Object.entries(kinds).filter(([, { only = title }]) => only === title);
    const cases = ownKinds.flatMap(([kind, { holders, size = LIVE, before = (it) => it, ...rest }]) =>
      holders.flatMap((holder) =>
        namesOf(`${kind}-of-${holder}`, rest).map((name) => {
          const deployed = before({ ...declare(name, holder, size), isSurrounded: rest.isPasted }, holder);
          const owner = name + (HOLDERS[holder].suffix ?? "");
          return { ...rest, kind, holder, name, owner, deployed, now: structuredClone(deployed), fixes: [] };
        }),
      ),
    );
    const states = {};
    const isTrue = (word) => /true/i.test(word);

    /** What the words of a fix can ask for. */
    const STEPS = [
      [/the option `(.*?)`/g, (entry, option) => addOption(entry.now, option)],
      [/the option (aliases(?:: |=)\[.*?\])/g, (entry, option) => addOption(entry.now, option)],
      [/set the option (\w+(?:: |=)\w+)/g, (entry, option) => addOption(entry.now, option)],
      [
        /add ("\S+"(?: and "\S+")?) to the resource's (\w+) option/g,
        (entry, paths, option) => addOption(entry.now, language.option(option, `[${paths.replace(" and", ",")}]`)),
      ],
      [
        /set (\w+)(?:: |=)(\w+) in the eks.Cluster's (\w+)/g,
        (entry, input, value, block) => setInput(entry.now, `${block}.${input}`, isTrue(value)),
      ],
      [/set (\w+)(?:: |=)(\w+)\b(?! in the)/g, (entry, input, value) => setInput(entry.now, input, isTrue(value))],
      [
        /(?<!has )(?:set|raise) (\S+) to (?:at least )?(\d+)/g,
        (entry, path, size) => setInput(entry.now, path, Number(size)),
      ],
      [/remove the explicit (\w+)/g, (entry, input) => setInput(entry.now, input, undefined)],
      [/by removing its explicit name/g, (entry) => setInput(entry.now.role, "name", undefined)],
      [
        /state (\w+) in the program/g,
        (entry, input) => setInput(entry.now, input, [{ capacityProvider: "DEFAULT", weight: 1 }]),
      ],
      [/the sizes first/g, (entry) => setInput(entry.now, "version", entry.deployed.props.version)],
      [/undo the (?:edit|move)|put the old name/g, (entry) => (entry.now = structuredClone(entry.deployed))],
    ];

    function follow(entry, message) {
      const line = message.split("\n").find((text) => text.startsWith("Fix: "));
      entry.fixes.push(line);
      if (entry.ends === "deleted") return obey(bed.aws, entry.owner, line);
      if (entry.ends === "retained") {
        const [, option] = /with the option (\w+) before removing it/.exec(line);
        entry.now = { ...entry.deployed, options: [language.option(option, language.yes)] };
        return undefined;
      }
      // The transform would cure every other case too, so this user does without it.
      const [sentence] = line.replace(/^.* Or, without that call, /, "").split(/\. (?=[A-Z])/);
      // Where several aliases are offered, each is for one type of resource.
      const choices = sentence.split(/, or (?=give|put)/);
      const isForComponent = !entry.now.type.startsWith("aws:");
      const fits = (choice) => (isForComponent ? choice.includes(`"${entry.now.type}"`) : choice.includes("that one"));
      const chosen = choices.length > 1 ? choices.find(fits) : sentence;
      for (const [pattern, take] of STEPS) {
        for (const [, ...values] of chosen.matchAll(pattern)) take(entry, ...values);
      }
    }

    function save() {
      const declared = cases.flatMap(({ now }) => [now?.role, now]).filter(Boolean);
      const source = sourceOf(language, declared);
      bed.write(language.file, source);
      if (place !== "inline") return IN_FOLDER;
      return title === "Python" ? inlinePython : () => new Function("require", "aws", source)(require, aws.iam);
    }

    /** Edits the cases, and follows the findings of a plain `pulumi up` until there are none. */
    async function editAndDeploy() {
      for (const entry of cases) {
        if (entry.edit) entry.now = entry.edit(structuredClone(entry.now), entry.holder);
        if (entry.keepsLogicalName) entry.now.name = entry.name;
      }
      const config = { "nodegroup-ignores-desired-size": "disabled" };
      for (let round = 0; round < 4; round++) {
        const run = await bed.previewAndUp(save(), { config, flags: ["--refresh"], env: ONE_CHECKPOINT });
        if (run.findings.length === 0) return succeeded(run);
        for (const { message } of run.findings) {
          const [, name] = /"([^"]+-of-[^"]+)"/.exec(message);
          follow(cases.find(({ owner }) => owner === name) ?? assert.fail(message), message);
        }
      }
      assert.fail("the blocks never end");
    }

    before(async () => {
      (title === "Python" ? makePythonProject : makeNodeProject)(bed);
      await bed.deploy(save());
      states.before = await decryptedResources(bed);
      for (const entry of cases) {
        bed.aws.scale(entry.owner, LIVE, entry.inAws);
        const [placeAndId, inAws] = [...bed.aws.resources].find(([, { owner }]) => owner === entry.owner);
        entry.id = placeAndId.split("/").slice(2).join("/");
        if (entry.propsInAws) Object.assign(inAws.props, entry.propsInAws);
        entry.key = bed.aws.of(entry.owner).key;
        if (entry.hasTarget) bed.aws.targets.set(entry.key, { min: 1, max: 20 });
      }
      // The pack can name a drifted input only once a refresh has stored it.
      const refresh = ["refresh", "--yes", "--skip-preview", "--target", "**::drifted-of-*"];
      if (kinds.drifted) succeeded(await bed.pulumi(refresh, ONE_CHECKPOINT));
      const written = new Set();
      bed.aws.stall = (action, { owner }) => void (["create", "update"].includes(action) && written.add(owner));

      await editAndDeploy();
      states.after = await decryptedResources(bed);
      for (const entry of cases) {
        entry.isWritten = written.has(entry.owner);
        if (entry.ends === "retained") entry.now = undefined;
      }
      if (kinds === REMOVALS) succeeded(await bed.previewAndUp(save()));
    });

    for (const entry of cases) {
      it(entry.name, () => {
        const { owner, fixes, fix, writes, ends, key, isWritten } = entry;
        assert.match(fixes.join("\n"), fix);
        if (ends === "deleted") return assert.equal(bed.aws.of(owner), undefined);
        assert.ok(bed.aws.lowest.get(owner) >= LIVE, fixes.join("\n"));
        if (entry.isPasted) assert.deepEqual(partOf(states.after, entry.id), partOf(states.before, entry.id));
        if (writes === false) assert.deepEqual([bed.aws.of(owner).key, isWritten], [key, false]);
      });
    }
  });
}

describe("a new group that is like a stored one, in an update without a preview", () => {
  const bed = useBed();
  const holders = ["ng", "managed", "v2", "cfn", "fargate"];
  const options = { config: { "nodegroup-ignores-desired-size": "disabled" }, env: ONE_CHECKPOINT };
  const dependsOn = (name) => [`dependsOn: ${declaredAs(name)}`];
  const twinOf = (holder) => declare(`${holder}-twin`, holder, 2, maxOf(holder));

  /** The stored groups wait for a slow update of a role, so the engine is shown them last. */
  function save(twins) {
    const role = { type: "aws:iam/role:Role", name: "slow", props: { tags: { twins: `${twins.length}` } } };
    const stored = holders.map((holder) => ({ ...declare(holder, holder, LIVE), options: dependsOn("slow") }));
    bed.write("index.js", sourceOf(LANGUAGES.TypeScript, [role, ...stored, ...twins]));
    return IN_FOLDER;
  }

  it("is let through once it depends on the stored one, as advised", async () => {
    makeNodeProject(bed);
    await bed.deploy(save([]));
    bed.aws.stall = (action, { owner }) => action === "update" && owner === "slow" && sleep(3000);
    const restore = bed.snapshot();
    const blocked = await bed.up(save(holders.map(twinOf)), options);
    assert.match(blocked.output, /give the new one the option dependsOn on the old one/);

    restore();
    succeeded(
      await bed.up(save(holders.map((holder) => ({ ...twinOf(holder), options: dependsOn(holder) }))), options),
    );
    assert.deepEqual([bed.aws.size("managed"), bed.aws.size("managed-twin")], [LIVE, 2]);
  });
});
