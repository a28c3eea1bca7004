// `capacity-guard audit`. It reads stored states and AWS, runs no program, and writes to neither.
import { quote } from "../core/model/text";
import { at } from "../core/model/values";
import { type Cli, createCli } from "../core/stack/pulumi-cli";
import { type AuditRequest, HELP, parseRequest } from "./arguments";
import { type Audit, auditFleet } from "./fleet";
import { plain } from "./output/cells";
import { asJson, asMarkdown } from "./output/documents";
import { asTable } from "./output/table";
import { writeOut } from "./output/write";
import { statesToAudit } from "./sources";

const { stdout, stderr, env } = process;
const complain = (text: string) => stderr.write(`capacity-guard: ${text}\n`);
const showProgress = (text: string) => void (stderr.isTTY && stderr.write(`\r\x1b[K${text}`));

async function main(args: string[]): Promise<number> {
  const request = parseRequest(args);
  if (request === "help" || request === "version") {
    await writeOut(request === "help" ? HELP : `${version()}\n`);
    return 0;
  }
  const cli = createCli(undefined, env, request.timeLimit);
  stopOnSignals(cli);
  const sources = await statesToAudit(request, cli);
  const audit = await auditFleet(sources, request, env, showProgress).finally(() => showProgress(""));

  for (const { stack, cause, excepted } of audit.unreadable) {
    complain(`${plain(stack)}${excepted ? " (excepted)" : ""} could not be read: ${cause}.`);
  }
  for (const pattern of audit.unmatched) complain(`--except ${quote(pattern)} matches no group and no stack.`);
  await writeOut(outputOf(audit, request));
  return exitCodeOf(audit, request);
}

function version(): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- by its name, the package finds itself from dist/ too
  return (require("pulumi-capacity-guard/package.json") as { version: string }).version;
}

/** The exports end with the command, which then ends as the signal would have ended it. */
function stopOnSignals(cli: Cli): void {
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    process.once(signal, () => {
      cli.stop();
      process.kill(process.pid, signal);
    });
  }
}

function outputOf(audit: Audit, { format }: AuditRequest): string {
  if (format === "json") return asJson(audit);
  if (format === "markdown") return asMarkdown(audit);
  const isNothingRead = audit.stacks === 0 && audit.unreadable.length > 0;
  return isNothingRead ? "" : asTable(audit, stdout.columns || Number(env.COLUMNS) || 100);
}

function exitCodeOf({ groups, unreadable }: Audit, { failOn }: AuditRequest): number {
  const risks = new Set(groups.filter(({ row }) => !row.excepted).map(({ row }) => row.risk));
  if (risks.has("unverified") || unreadable.some(({ excepted }) => !excepted)) return 2;
  return risks.has("armed") || risks.has(failOn) ? 1 : 0;
}

// With nowhere to complain, the exit code still has to be the audit's.
stderr.on("error", () => undefined);
main(process.argv.slice(2)).then(
  // A call to AWS that has timed out would otherwise hold the process.
  (exitCode) => process.exit(exitCode),
  (error: unknown) => stderr.write(`capacity-guard: ${String(at(error, "message"))}.\n`, () => process.exit(2)),
);
