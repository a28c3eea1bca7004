// Where the states come from: the Pulumi CLI, or saved exports.
import { readFile } from "node:fs/promises";
import { quote } from "../core/model/text";
import { at, attempt, listOf, textOf } from "../core/model/values";
import { isWanted } from "../core/run";
import { toState } from "../core/stack/deployment";
import type { Cli } from "../core/stack/pulumi-cli";
import type { LoadState } from "../core/stack/stored-state";
import type { AuditRequest } from "./arguments";

export interface Source {
  /** The stack's name, or the file's. */
  name: string;
  isFile: boolean;
  /** Rejects with a message that is fit to print. */
  load: LoadState;
}

/** Rejects, in the same way, when there are no stacks to name. */
export async function statesToAudit(request: AuditRequest, cli: Cli): Promise<Source[]> {
  if (request.scope === "files") {
    return request.names.map((name) => ({ name, isFile: true, load: (secrets) => fromFile(name, secrets) }));
  }
  return (await stackNames(request, cli)).map((name) => ({
    name,
    isFile: false,
    load: async (secrets) => toState(await cli.exportStack(name, secrets), undefined, isWanted, secrets),
  }));
}

async function stackNames({ scope, names, filters }: AuditRequest, cli: Cli): Promise<string[]> {
  if (scope === "all") return listStacks(filters, cli);
  if (scope === "current") return [(await cli.print(["stack", "--show-name", "--fully-qualify-stack-names"])).trim()];
  // Asked first, so that a missing CLI is one line and not one for each stack.
  await cli.print(["version"]);
  return names;
}

async function listStacks(filters: string[], cli: Cli): Promise<string[]> {
  const printed = await cli.print(["stack", "ls", "--all", "--json", "--fully-qualify-stack-names", ...filters]);
  const list = attempt(() => JSON.parse(printed) as unknown);
  if (!Array.isArray(list)) throw new Error("`pulumi stack ls` did not print a list");
  // A misspelt filter would otherwise keep a nightly job green for ever.
  if (list.length === 0 && filters.length > 0) throw new Error(`no stack matches ${quote(filters.join(" "))}`);
  return listOf(list).flatMap((entry) => textOf(at(entry, "name")) ?? []);
}

async function fromFile(path: string, secrets: Parameters<LoadState>[0]) {
  const bytes = await readFile(path).catch((error: unknown) => {
    const causes = { ENOENT: "there is no such file; a stack's name goes after --stack", EISDIR: "it is a folder" };
    const code = String(at(error, "code"));
    throw new Error(textOf(at(causes, code)) ?? `it cannot be opened (${code})`);
  });
  const remedy = "save one with `pulumi stack export --file`";
  const exported = attempt(() => JSON.parse(new TextDecoder().decode(bytes)) as unknown);
  if (exported === undefined) throw new Error(`it is no stack export, since it is not JSON in UTF-8; ${remedy}`);
  const state = attempt(() => toState(exported, undefined, isWanted, secrets));
  if (!state) throw new Error(`it is no stack export, since it has no deployment; ${remedy}`);
  return state;
}
