import { parseArgs } from "node:util";
import { quote } from "../core/model/text";
import { at } from "../core/model/values";

export const HELP = `Lists the groups that a later Pulumi update would shrink. It reads stored states
and AWS, with each group's own provider settings, and changes nothing.

Usage:
  capacity-guard audit                     the current stack
  capacity-guard audit --stack <name>...   these stacks
  capacity-guard audit --all               every stack of the backend
  capacity-guard audit <export.json>...    files from \`pulumi stack export\`
  capacity-guard keep --help               the transform, for any language

Options:
  -s, --stack <name>...    a stack's name, or <org>/<project>/<stack>
  -a, --all                every stack, in every project
      --json               print JSON
      --markdown           print the table as Markdown
      --concurrency <n>    how many stacks to export at once (default 8)
      --timeout <seconds>  for one export, and for one read of AWS (default 60)
  -h, --help               print this

Risks:
  armed        its size is not ignored, and is below the live one
  stale        it ignores a stored size below the live one, which its next
               edit of a bound sends
  unverified   it could not be read; the cause is given
  none         neither

Exit code: 0 if nothing is at risk, 1 if something is, and 2 if anything could
not be read or the arguments are wrong.
`;

export interface Request {
  scope: "current" | "stacks" | "all" | "files";
  names: string[];
  format: "table" | "json" | "markdown";
  concurrency: number;
  timeoutSeconds: number;
}

const options = {
  stack: { type: "string", short: "s", multiple: true },
  all: { type: "boolean", short: "a" },
  json: { type: "boolean" },
  markdown: { type: "boolean" },
  concurrency: { type: "string", default: "8" },
  timeout: { type: "string", default: "60" },
  help: { type: "boolean", short: "h" },
} as const;

const wrong = (what: string) => new Error(`${what}. See capacity-guard --help`);

function parsed(args: string[]) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw wrong(quote(String(at(error, "message")).split(/\.\s/)[0]).slice(1, -1));
  }
}

/** Throws a message that is fit to print. */
export function parseRequest(args: string[]): Request | "help" {
  const { values, positionals } = parsed(args);
  const [command, ...rest] = positionals;
  if (values.help) return "help";
  if (!command) throw wrong("Give a command, audit or keep");
  if (command !== "audit") throw wrong(`${quote(command)} is not a command; they are audit and keep`);

  const names = [...new Set([...(values.stack ?? []), ...rest])];
  if (names.includes("")) throw wrong("A name is empty");
  if (values.all && names.length > 0) throw wrong("--all takes no stacks or files");
  if (values.json && values.markdown) throw wrong("Give --json or --markdown, not both");
  const count = (name: "concurrency" | "timeout") => {
    if (!/^[1-9]\d{0,3}$/.test(values[name])) throw wrong(`--${name} takes a whole number from 1 to 9999`);
    return Number(values[name]);
  };
  function scope(): Request["scope"] {
    if (values.all) return "all";
    if (values.stack) return "stacks";
    return names.length > 0 ? "files" : "current";
  }
  const format = (["json", "markdown"] as const).find((name) => values[name]) ?? "table";
  return {
    scope: scope(),
    names,
    format,
    concurrency: count("concurrency"),
    timeoutSeconds: count("timeout"),
  };
}
