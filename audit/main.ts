#!/usr/bin/env node
// `capacity-guard audit`, which can also be run as this file. It reads stored states and AWS, runs no program, and writes to neither.
import { at } from "../core/model/values";
import { HELP, parseRequest } from "./arguments";
import { auditFleet } from "./fleet";
import { asJson, asMarkdown, asTable, plain } from "./print";
import { sourcesOf } from "./sources";

const { stdout, stderr, env } = process;
const complain = (text: string) => stderr.write(`capacity-guard: ${text}\n`);

async function main(args: string[]): Promise<[output: string, exitCode: number]> {
  const request = parseRequest(args);
  if (request === "help") return [HELP, 0];
  const show = (text: string) => void (stderr.isTTY && stderr.write(`\r\x1b[K${text}`));
  const audit = await auditFleet(await sourcesOf(request, env), request, env, show).finally(() => show(""));
  for (const { stack, cause } of audit.unreadable) complain(`${plain(stack)} could not be read: ${cause}.`);

  const risks = new Set(audit.groups.map(({ risk }) => risk));
  const exitCode =
    audit.unreadable.length > 0 || risks.has("unverified") ? 2 : Number(risks.has("armed") || risks.has("stale"));
  if (request.format !== "table") return [request.format === "json" ? asJson(audit) : asMarkdown(audit), exitCode];
  const isEmpty = audit.stacks === 0 && audit.unreadable.length > 0;
  return [isEmpty ? "" : asTable(audit, stdout.columns || Number(env.COLUMNS) || 100), exitCode];
}

// A reader such as `head` may close the pipe early.
stdout.on("error", () => undefined);
main(process.argv.slice(2)).then(
  // A call to AWS that has timed out would otherwise hold the process.
  ([output, exitCode]) => stdout.write(output, () => process.exit(exitCode)),
  (error: unknown) => {
    complain(`${String(at(error, "message"))}.`);
    process.exitCode = 2;
  },
);
