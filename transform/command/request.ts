// What `capacity-guard keep` is asked: by its arguments, and by the variables that Pulumi's language hosts set.
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { quote } from "../../core/model/text";
import { at, type Env } from "../../core/model/values";
import type { Earlier, KeepRequest } from "../keep-request";

export const HELP = `Keeps the live size of every node group, Auto Scaling group and ECS service in
a Pulumi run. The program runs this before its first resource. It returns once
the transform is in place, and the process that serves it ends with the run.

Usage:
  capacity-guard keep [--except <pattern>]...

Options:
      --except <pattern>   leave a group to the program: a logical name or a
                           URN, with * as a wildcard
  -h, --help               print this

It prints a port on 127.0.0.1 that is open for as long as that process lives.
Exit code: 0 once the transform is in place, and 2 otherwise.
`;

/** Takes the scheme off the target of a gRPC channel, such as `dns:///127.0.0.1:50051`. */
const addressOf = (target: string) => target.replace(/^dns:\/*/, "");

const options = {
  except: { type: "string", multiple: true },
  // For the Python package, which writes the resources that its program has declared so far to the input, as JSON.
  earlier: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

function parsed(args: string[]) {
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    const [cause] = String(at(error, "message")).split(/\.\s/);
    throw new Error(`${quote(cause).slice(1, -1)}. See capacity-guard keep --help`, { cause: error });
  }
}

/** `args` are those after `keep`. Throws a message that is fit to print. */
export async function parseKeepRequest(args: string[], env: Env): Promise<KeepRequest | "help"> {
  const { except = [], earlier, help } = parsed(args);
  if (help) return "help";
  const required = (name: string) => {
    const value = env[name];
    if (value) return value;
    throw new Error(`keep is for a Pulumi program to run, and this is not inside a run: ${name} is not set`);
  };
  const address = {
    monitor: addressOf(required("PULUMI_MONITOR")),
    engine: addressOf(required("PULUMI_ENGINE")),
    // A self-managed backend calls its one organization so.
    organization: env.PULUMI_ORGANIZATION || "organization",
    project: required("PULUMI_PROJECT"),
    stack: required("PULUMI_STACK"),
    isPreview: env.PULUMI_DRY_RUN === "true",
  };
  if (!earlier) return { address, except };
  return { address, except, earlier: JSON.parse(await text(process.stdin)) as Earlier[] };
}
