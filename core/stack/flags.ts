// What the command line and its variables ask of this run.
import { parseArgs } from "node:util";
import type { Refresh } from "../model/plan";
import type { Env } from "../model/values";

export interface Flags {
  /** "unknown" when the command line cannot be seen, or is ambiguous. */
  command: "up" | "up-without-preview" | "preview" | "refresh" | "destroy" | "other" | "unknown";
  refresh: Refresh;
  /** The run saves a plan, or is held to one. `up --strict` is held to its preview's. */
  usesPlan: boolean;
  /** The run has --continue-on-error, or the variable that stands for it. */
  continuesOnError: boolean;
  /** A text that is equal for two runs if their flags ask for the same update. */
  scope: string;
  /** The run has --target-dependents or --exclude-dependents. */
  followsDependents: boolean;
  replaces(urn: string): boolean;
  /** `dependencies` are all of the resource's, direct or not, where they are known. */
  leavesOut(urn: string, dependencies?: string[]): boolean;
}

/** Flags that take a value, with their short forms. Only those are listed whose value could look like a flag or a command. */
const VALUED = {
  target: "t",
  exclude: "x",
  stack: "s",
  message: "m",
  config: "c",
  cwd: "C",
  parallel: "p",
  verbose: "v",
};
const options = {
  ...Object.fromEntries(Object.entries(VALUED).map(([name, short]) => [name, { type: "string" as const, short }])),
  replace: { type: "string" as const },
  "target-replace": { type: "string" as const },
  refresh: { type: "boolean" as const, short: "r" },
  "skip-preview": { type: "boolean" as const, short: "f" },
};
const COMMANDS = ["up", "update", "preview", "pre", "destroy", "down", "dn", "refresh", "import", "policy", "watch"];

/** These flags change what an update does, so a preview counts only if it had the same ones. */
const SCOPE = ["refresh", "replace", "target-replace", "target", "exclude", "target-dependents", "exclude-dependents"];
const READ = [...SCOPE, "skip-preview", "save-plan", "plan", "strict"];
const FREE_TEXT = ["message", "config"];

function tokenise(args: string[]) {
  // Unlike the CLI, parseArgs does not know `-t=URN` and `-r=false`.
  const long = (short: string) => Object.entries(options).find(([, it]) => "short" in it && it.short === short)?.[0];
  const words = args.flatMap((arg) => {
    const [, bundle, short = "", value] = /^-([dejyrf]*)([a-zA-Z])=(.*)$/s.exec(arg) ?? [];
    return value === undefined ? [arg] : [`-${bundle}`, `--${long(short) ?? short}=${value}`];
  });
  return parseArgs({ args: words, options, strict: false, tokens: true });
}

/** Whether a command line that was split at every space could have meant something else. */
export function isAmbiguous(words: string[]): boolean {
  const { tokens, positionals } = tokenise(words);
  const commands = positionals.filter((word) => COMMANDS.includes(word));
  if (commands.length > 1 && commands[0] !== words[0]) return true;

  const textAt = tokens.findIndex((token) => token.kind === "option" && FREE_TEXT.includes(token.name));
  return tokens.some((token, index) => {
    const mayBeText = textAt >= 0 && index > textAt;
    // After `--` no word is read as a flag.
    if (token.kind === "option-terminator") return mayBeText;
    if (token.kind !== "option" || !READ.includes(token.name)) return false;
    const urn = token.value?.match(/::|\*/) ? token.value : undefined;
    const mayGoOn = urn !== undefined && tokens[index + 1]?.kind === "positional";
    // `ps` prints a character outside ASCII in one of these ways.
    const isGarbled = urn !== undefined && /[?\\]|M-/.test(urn);
    return mayBeText || mayGoOn || isGarbled;
  });
}

/** `env` has no PULUMI_OPTION_ variable for a CLI that does not read those. `projectRefresh` is what Pulumi.yaml says. */
export function parseFlags(args: string[] | undefined, env: Env, projectRefresh: Refresh): Flags {
  const { tokens, positionals } = tokenise(args ?? []);
  const values = (name: string) => [
    ...fromVariable(env[`PULUMI_OPTION_${name.toUpperCase().replaceAll("-", "_")}`]),
    ...tokens.flatMap((token) => (token.kind === "option" && token.name === name ? [token.value ?? "true"] : [])),
  ];
  const isOn = (name: string, byDefault = "") => /^(t|1)/i.test(values(name).at(-1) ?? byDefault);
  const matcher = (...names: string[]) => {
    const patterns = names.flatMap(values).map(urnPattern);
    return patterns.length > 0 ? (urn: string) => patterns.some((pattern) => pattern.test(urn)) : undefined;
  };
  const replaced = matcher("replace", "target-replace");
  const excluded = matcher("exclude");
  // A command line that cannot be seen may add targets.
  const targeted = args && matcher("target", "target-replace");
  const word = positionals.find((positional) => COMMANDS.includes(positional)) ?? "";

  function command(): Flags["command"] {
    const skipsPreview = isOn("skip-preview");
    if (!args) return skipsPreview ? "up-without-preview" : "unknown";
    if (word.startsWith("up")) return skipsPreview ? "up-without-preview" : "up";
    if (word.startsWith("pre")) return "preview";
    if (["destroy", "down", "dn"].includes(word)) return "destroy";
    return word === "refresh" ? "refresh" : "other";
  }

  function refresh(): Refresh {
    if (!args) return "unknown";
    if (isOn("refresh")) return "yes";
    const isTurnedOff = values("refresh").length > 0;
    return isTurnedOff ? "no" : projectRefresh;
  }

  return {
    command: command(),
    refresh: refresh(),
    usesPlan: values("save-plan").length + values("plan").length > 0 || isOn("strict"),
    continuesOnError: isOn("continue-on-error", env.PULUMI_CONTINUE_ON_ERROR),
    scope: JSON.stringify(SCOPE.map(values)),
    followsDependents: isOn("target-dependents") || isOn("exclude-dependents"),
    replaces: (urn) => replaced?.(urn) ?? false,
    leavesOut(urn, dependencies) {
      const reach = (flag: string) => [urn, ...(isOn(flag) ? (dependencies ?? []) : [])];
      if (!targeted) return excluded !== undefined && reach("exclude-dependents").some(excluded);
      const mayDependOnTarget = isOn("target-dependents") && !dependencies;
      return !mayDependOnTarget && !reach("target-dependents").some(targeted);
    },
  };
}

/** The CLI reads a variable as one line of CSV. */
const fromVariable = (line = "") =>
  [...line.matchAll(/"((?:[^"]|"")*)"|[^,]+/g)].map(([field, quoted]) => quoted?.replaceAll('""', '"') ?? field);

/** A URN's glob, as the engine reads it: `*` stops at a colon, and `**` does not. */
function urnPattern(glob: string): RegExp {
  const escaped = glob.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replace(/\*\*?/g, (stars) => (stars === "*" ? "[^:]*" : ".*"))}$`);
}
