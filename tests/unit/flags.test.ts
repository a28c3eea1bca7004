import assert from "node:assert/strict";
import { isAmbiguous, parseFlags } from "../../core/stack/flags";

const URN = "urn:pulumi:dev::shop::eks:index:Cluster$aws:autoscaling/group:Group::web";

/** A line may start with variables, as in a shell. `?` stands for a command line that cannot be seen. */
function parse(line, projectRefresh = "no") {
  const words = line.split(" ");
  const isVariable = (word) => /^[A-Z_]+=/.test(word);
  const env = Object.fromEntries(words.filter(isVariable).map((word) => `PULUMI_OPTION_${word}`.split("=")));
  return parseFlags(words.includes("?") ? undefined : words.filter((word) => !isVariable(word)), env, projectRefresh);
}

function table(title, read, expected) {
  it(title, () => {
    for (const [want, lines] of Object.entries(expected)) {
      for (const line of lines) assert.equal(String(read(parse(line))), want, line);
    }
  });
}

describe("the engine's flags", () => {
  table("say whether the run refreshes", (flags) => flags.refresh, {
    yes: ["up --refresh", "up -r", "up -yr", "up --refresh=true", "up -yr=1", "REFRESH=true up", "up -rsprod"],
    no: [
      "up",
      "up --replace x",
      "up -sprod",
      "up --refresh=false",
      "up -r=false",
      "up -m --refresh",
      "REFRESH=true up -r=f",
    ],
    unknown: ["?", "REFRESH=true ?"],
  });

  table("say whether the run goes on after an error", (flags) => flags.continuesOnError, {
    true: ["up --continue-on-error", "up -f --continue-on-error=true", "CONTINUE_ON_ERROR=true up"],
    false: ["up", "up -m --continue-on-error", "CONTINUE_ON_ERROR=true up --continue-on-error=false"],
  });

  it("leave a refresh to the project, unless they name it", () => {
    const refreshes = [parse("up", "yes"), parse("up", "unknown"), parse("up --refresh=false", "yes")];
    assert.deepEqual(
      refreshes.map(({ refresh }) => refresh),
      ["yes", "unknown", "no"],
    );
  });

  table("say whether a preview comes first", (flags) => flags.command, {
    up: ["up", "update -y", "-C preview up", "up -m -f", "up --skip-preview=false"],
    "up-without-preview": ["up --skip-preview", "up -yf", "SKIP_PREVIEW=1 up", "SKIP_PREVIEW=true ?"],
    preview: ["preview", "pre -s up", "SKIP_PREVIEW=1 preview"],
    destroy: ["destroy --run-program", "down"],
    refresh: ["refresh --run-program"],
    other: ["policy analyze", "watch"],
    unknown: ["?"],
  });

  table("name what is replaced", (flags) => flags.replaces(URN), {
    true: [
      `up --replace ${URN}`,
      `up --replace=${URN}`,
      "up --target-replace **::w*",
      `REPLACE=a,"${URN}" up --replace b`,
      `REPLACE=${URN} ?`,
    ],
    false: [`up --target ${URN}`, "up --replace *web", `up --replace ${URN}2`],
  });

  table("name what is left out", (flags) => flags.leavesOut(URN), {
    true: [
      "up -t other",
      "up -tother",
      "up -yt=other",
      "TARGET=other up",
      "up --exclude **web",
      "preview -x**web",
      "EXCLUDE=**web ?",
    ],
    false: [
      "up",
      `up -t${URN}`,
      `up -t=${URN}`,
      "up -yt **web",
      "TARGET=**web up -t other",
      "TARGET=other ?",
      "up -t other --target-dependents",
    ],
  });
});

describe("a command line that has been split at every space", () => {
  const lines = {
    true: [
      "up -m try without --refresh",
      "up --message x -yr",
      "preview --config note=a --target b",
      "up -m a -- b --refresh",
      `up --target ${URN} two`,
      "up --replace **::caf?",
      "-C /work/scale up preview",
    ],
    false: [
      `up --target ${URN} --refresh -m scale up --stack dev`,
      "up --yes --skip-preview --message a deploy --exec-kind auto.local",
      "-C /My Projects/shop preview --refresh --policy-pack /My Packs/guard",
    ],
  };
  for (const [expected, examples] of Object.entries(lines)) {
    for (const line of examples) {
      it(`${expected === "true" ? "is" : "is not"} ambiguous: ${line}`, () => {
        assert.equal(String(isAmbiguous(line.split(" "))), expected);
      });
    }
  }
});
