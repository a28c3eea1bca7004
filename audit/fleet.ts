// Takes each stack's groups from its state, lets the state go, and then reads them all from AWS together.
import pLimit from "p-limit";
import { createReader } from "../core/aws/reader";
import { at, type Env } from "../core/model/values";
import { createRun } from "../core/run";
import { storedState } from "../core/stack/stored-state";
import type { Request } from "./arguments";
import { exposuresOf } from "./exposure";
import { type Row, rowOf, worded } from "./row";
import type { Source } from "./sources";

export interface Audit {
  /** How many were read. */
  stacks: number;
  groups: Row[];
  unreadable: { stack: string; cause: string }[];
}

const RISKS: Row["risk"][] = ["armed", "stale", "unverified", "none"];

export async function auditFleet(
  sources: Source[],
  request: Request,
  env: Env,
  show: (progress: string) => void,
): Promise<Audit> {
  // A relative path in a provider starts at its project's folder, which only the current project is sure to have here.
  const folder = request.scope === "current" || request.scope === "stacks" ? process.cwd() : undefined;
  const aws = createReader({ env, folder, now: Date.now, timeoutSeconds: request.timeoutSeconds });
  const limit = pLimit(request.concurrency);
  const unreadable: Audit["unreadable"] = [];
  let done = 0;

  async function take({ name, isFile, load }: Source) {
    const run = {
      ...createRun({ mode: "analyze", env, now: Date.now, warn: () => undefined }),
      aws,
      state: storedState(load, () => undefined),
    };
    let fault: string | undefined;
    const exposures = await exposuresOf(run).catch((error: unknown) => {
      fault = `the audit met a fault of its own (${String(at(error, "name"))})`;
      return [];
    });
    const cause = run.state.error() ?? fault;
    if (cause) unreadable.push({ stack: name, cause: worded(cause) });
    if (exposures.length > 0) aws.warmUp();
    done += 1;
    show(`Read ${done} of ${sources.length} stacks`);
    return exposures.map((exposure) => ({
      exposure,
      stack: isFile ? stackOf(exposure.urn) : name,
      file: isFile ? name : null,
    }));
  }

  const taken = (await Promise.all(sources.map((source) => limit(take, source)))).flat();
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
