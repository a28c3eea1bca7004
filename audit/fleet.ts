// Takes each stack's groups from its state, lets the state go, and then reads them all from AWS together.
import pLimit from "p-limit";
import { createReader, type Reader } from "../core/aws/reader";
import { type Exposure, exposuresOf } from "../core/exposure";
import { type Risk, riskOf } from "../core/model/risk";
import { at, type Env } from "../core/model/values";
import { conceal, shownSize } from "../core/output/conceal";
import { riskFix } from "../core/output/fixes";
import { createRun } from "../core/run";
import { storedState } from "../core/stack/stored-state";
import type { Request } from "./arguments";
import type { Source } from "./sources";

/** docs/audit.md has the JSON form, which later releases must keep readable. */
export interface Row {
  stack: string;
  urn: string;
  name: string;
  type: string;
  stored: number | null;
  live: number | null;
  risk: Risk["risk"];
  atRisk: number | null;
  logicalId: string | null;
  unit: string;
  cause: string | null;
  fix: string | null;
  file: string | null;
}

export interface Audit {
  /** How many were read. */
  stacks: number;
  groups: Row[];
  unreadable: { stack: string; cause: string }[];
}

type Origin = Pick<Row, "stack" | "file">;

const RISKS: Row["risk"][] = ["armed", "stale", "unverified", "none"];

/** The core's messages name the pack's option. */
const worded = (text: string) => text.replace("timeoutSeconds", "--timeout");

export async function auditFleet(
  sources: Source[],
  request: Request,
  env: Env,
  show: (progress: string) => void,
): Promise<Audit> {
  // A relative path in a provider starts at its project's folder, which only the current project is sure to have here.
  const folder = request.scope === "current" || request.scope === "stacks" ? process.cwd() : undefined;
  const aws = createReader({ env, folder, now: Date.now, timeoutSeconds: request.timeoutSeconds });
  const [limit, unreadable] = [pLimit(request.concurrency), [] as Audit["unreadable"]];
  let done = 0;

  async function take({ name, isFile, load }: Source) {
    const run = {
      ...createRun({ mode: "analyze", env, now: Date.now, warn: () => undefined }),
      aws,
      state: storedState(load, () => undefined),
    };
    const exposures = await exposuresOf(run).catch(
      (error: unknown) => `the audit met a fault of its own (${String(at(error, "name"))})`,
    );
    const cause = run.state.error() ?? exposures;
    show(`Read ${++done} of ${sources.length} stacks`);
    if (typeof cause === "string") return void unreadable.push({ stack: name, cause: worded(cause) });
    if (cause.length > 0) aws.warmUp();
    return cause.map((exposure) => ({
      exposure,
      stack: isFile ? stackOf(exposure.urn) : name,
      file: isFile ? name : null,
    }));
  }

  const taken = (await Promise.all(sources.map((source) => limit(take, source)))).flatMap((it) => it ?? []);
  show(`Reading ${taken.length} groups from AWS`);
  const rows = await Promise.all(taken.map(({ exposure, ...origin }) => rowOf(aws, exposure, origin)));
  const rank = ({ risk }: Row) => RISKS.indexOf(risk);
  const byName = (a: Row, b: Row) => a.stack.localeCompare(b.stack) || a.urn.localeCompare(b.urn);
  rows.sort((a, b) => b.loss - a.loss || rank(a.row) - rank(b.row) || byName(a.row, b.row));
  unreadable.sort((a, b) => a.stack.localeCompare(b.stack));
  return { stacks: sources.length - unreadable.length, groups: rows.map(({ row }) => row), unreadable };
}

/** An export does not name its organization. */
const stackOf = (urn: string) => urn.replace("urn:pulumi:", "").split("::", 2).reverse().join("/");

async function rowOf(aws: Reader, exposure: Exposure, { stack, file }: Origin): Promise<{ row: Row; loss: number }> {
  const { urn, name, type, part, where, secrets } = exposure;
  const live = "locator" in where ? await aws.read(where, "any") : ({ kind: "unreadable", ...where } as const);
  const risk = riskOf(exposure, live);
  const now = live.kind === "found" ? live.sizes.desired : null;
  const loss = risk.risk === "armed" || risk.risk === "stale" ? Number(now) - risk.size : 0;
  const text = (words?: string) => (words ? worded(conceal(words, secrets)) : null);
  const unit = (live.kind === "found" && live.unit) || exposure.unit || "units";
  const stored = shownSize(risk.size ?? exposure.stored, secrets);
  const row = {
    ...{ stack, urn, name, type },
    stored,
    live: now,
    risk: risk.risk,
    // With the live size, it would give a secret one away.
    atRisk: risk.risk === "unverified" || (stored === null && loss > 0) ? null : loss,
    logicalId: part ?? null,
    unit: unit === "units" ? "nodes" : unit,
    cause: text(risk.risk === "unverified" ? risk.cause : undefined),
    fix: text(riskFix(exposure, risk, now ?? 0)),
    file,
  };
  return { row, loss };
}
