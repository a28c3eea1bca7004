// Reads the command line.
import { parseArgs } from "node:util";
import { quote } from "../core/model/text";
import type { TimeLimit } from "../core/model/time-limit";
import { at } from "../core/model/values";

export interface AuditRequest {
  scope: "current" | "stacks" | "all" | "files";
  names: string[];
  /** Arguments for `pulumi stack ls`. */
  filters: string[];
  /** The least risk that makes the exit code 1. */
  failOn: "armed" | "stale";
  except: string[];
  usesShellCredentials: boolean;
  format: "table" | "json" | "markdown";
  concurrency: number;
  timeLimit: TimeLimit;
}

const options = {
  stack: { type: "string", short: "s", multiple: true },
  all: { type: "boolean", short: "a" },
  project: { type: "string", short: "p", multiple: true },
  organization: { type: "string", short: "o", multiple: true },
  tag: { type: "string", short: "t", multiple: true },
  "fail-on": { type: "string", default: "stale" },
  except: { type: "string", multiple: true },
  "shell-credentials": { type: "boolean" },
  json: { type: "boolean" },
  markdown: { type: "boolean" },
  concurrency: { type: "string", default: "8" },
  timeout: { type: "string", default: "60" },
  version: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

type Values = ReturnType<typeof parsed>["values"];

const wrong = (what: string) => new Error(`${what}. See capacity-guard --help`);

function parsed(args: string[]) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw wrong(quote(String(at(error, "message")).split(/\.\s/)[0]).slice(1, -1));
  }
}

/** Throws a message that is fit to print. */
export function parseRequest(args: string[]): AuditRequest | "help" | "version" {
  const { values, positionals } = parsed(args);
  const [command, ...rest] = positionals;
  if (values.help) return "help";
  if (values.version) return "version";
  if (!command) throw wrong("Give a command, audit or keep");
  if (command !== "audit") throw wrong(`${quote(command)} is not a command; they are audit and keep`);

  const names = [...new Set([...(values.stack ?? []), ...rest])];
  const except = [...new Set(values.except)];
  const failOn = values["fail-on"];
  if (names.includes("")) throw wrong("A name is empty");
  if (except.includes("")) throw wrong("A pattern of --except is empty");
  if (values.all && names.length > 0) throw wrong("--all takes no stacks or files");
  if (values.json && values.markdown) throw wrong("Give --json or --markdown, not both");
  if (failOn !== "armed" && failOn !== "stale") throw wrong("--fail-on takes armed or stale");
  return {
    scope: scopeOf(values, names),
    names,
    filters: filtersOf(values),
    failOn,
    except,
    usesShellCredentials: values["shell-credentials"] ?? false,
    format: (["json", "markdown"] as const).find((name) => values[name]) ?? "table",
    concurrency: countOf(values, "concurrency"),
    timeLimit: { seconds: countOf(values, "timeout"), option: "--timeout" },
  };
}

function scopeOf(values: Values, names: string[]): AuditRequest["scope"] {
  if (values.all) return "all";
  if (values.stack) return "stacks";
  return names.length > 0 ? "files" : "current";
}

function filtersOf(values: Values): string[] {
  return (["project", "organization", "tag"] as const).flatMap((name) => {
    const [value, ...more] = values[name] ?? [];
    if (value === undefined) return [];
    if (!values.all) throw wrong(`--${name} needs --all`);
    // The CLI would take an empty value for no filter, and of several values only the last.
    if (value === "") throw wrong(`--${name} is empty`);
    if (more.length > 0) throw wrong(`Give --${name} once`);
    return [`--${name}=${value}`];
  });
}

function countOf(values: Values, name: "concurrency" | "timeout"): number {
  if (!/^[1-9]\d{0,3}$/.test(values[name])) throw wrong(`--${name} takes a whole number from 1 to 9999`);
  return Number(values[name]);
}

export const HELP = `Lists the groups that a later Pulumi update would shrink. It reads stored states
and AWS, with each group's own provider settings, and changes nothing.

Usage:
  capacity-guard audit                     the current stack
  capacity-guard audit --stack <name>...   these stacks
  capacity-guard audit --all               every stack of the backend
  capacity-guard audit <export.json>...    files from \`pulumi stack export\`
  capacity-guard keep --help               the transform, for any language

Options:
  -s, --stack <name>...      a stack's name, or <org>/<project>/<stack>
  -a, --all                  every stack, in every project
  -p, --project <name>       with --all, only the stacks of this project
  -o, --organization <name>  with --all, only those of this organization
  -t, --tag <name[=value]>   with --all, only those with this tag
      --fail-on <risk>       armed, or stale (the default), which includes armed
      --except <pattern>     list these groups, but leave them out of the exit
                             code: a name, a URN or a stack, with * for any text
      --shell-credentials    read with this shell's AWS credentials, in place of
                             the keys, tokens and profiles in the state
      --json                 print JSON
      --markdown             print the table as Markdown
      --concurrency <n>      how many stacks to export at once (default 8)
      --timeout <seconds>    for one export, and one read of AWS (default 60)
      --version              print the version
  -h, --help                 print this

Risks:
  armed        a refresh or a later update sends a size below the live one
  stale        it ignores a stored size below the live one, which its next
               edit of a bound sends
  unverified   it could not be read; the cause is given
  none         neither; only the JSON lists these

Exit code: 0 if nothing is at risk, 1 if something is, and 2 if anything could
not be read or written, or the arguments are wrong.
`;
