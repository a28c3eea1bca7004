// Takes each stack's groups from its state, lets the state go, and then reads them all from AWS together.
import pLimit from "p-limit";
import { createReader } from "../core/aws/reader";
import { at, type Env } from "../core/model/values";
import { createRun } from "../core/run";
import { storedState } from "../core/stack/stored-state";
import type { AuditRequest } from "./arguments";
import { groupsToAudit } from "./stored-groups";
import { createPatterns } from "./except";
import { type AuditedGroup, auditGroup, type Origin, type Row } from "./row";
import type { Source } from "./sources";
import { parseStackName, type StackName, stackOfUrn } from "./stack-name";

export interface Audit {
  /** How many were read. */
  stacks: number;
  groups: AuditedGroup[];
  unreadable: { stack: string; cause: string; excepted: boolean }[];
  /** The patterns of --except that match nothing. */
  unmatched: string[];
}

const RISKS: Row["risk"][] = ["armed", "stale", "unverified", "none"];

export async function auditFleet(
  sources: Source[],
  request: AuditRequest,
  env: Env,
  show: (progress: string) => void,
): Promise<Audit> {
  // A relative path in a provider starts at its project's folder, which only the current project is sure to have here.
  const folder = request.scope === "current" || request.scope === "stacks" ? process.cwd() : undefined;
  const aws = createReader({ env, folder, now: Date.now, timeLimit: request.timeLimit });
  const limit = pLimit(request.concurrency);
  const unreadable: Audit["unreadable"] = [];
  const patterns = createPatterns(request.except);
  const credentials = request.usesShellCredentials ? "shell" : "stored";
  let done = 0;

  async function take(source: Source) {
    const run = {
      ...createRun({ mode: "analyze", env, now: Date.now, warn: () => undefined }),
      aws,
      state: storedState(source.load, () => undefined),
    };
    let fault: string | undefined;
    const groups = await groupsToAudit(run, credentials).catch((error: unknown) => {
      fault = `the audit met a fault of its own (${String(at(error, "name"))})`;
      return [];
    });
    const cause = run.state.error() ?? fault;
    const isSourceExcepted = patterns.matchSource(source);
    if (cause) unreadable.push({ stack: source.name, cause, excepted: isSourceExcepted });
    if (groups.length > 0) aws.warmUp();
    done += 1;
    show(`Read ${done} of ${sources.length} stacks`);
    return groups.map((toAudit) => {
      const { stackName, ...origin } = originOf(source, toAudit.urn);
      const excepted = patterns.matchGroup(toAudit, stackName) || isSourceExcepted;
      return { toAudit, origin: { ...origin, excepted } };
    });
  }

  const taken = (await Promise.all(sources.map((source) => limit(take, source)))).flat();
  show(`Reading ${taken.length} groups from AWS`);
  const groups = await Promise.all(taken.map(({ toAudit, origin }) => auditGroup(aws, toAudit, origin)));
  return {
    stacks: sources.length - unreadable.length,
    groups: groups.sort(worstFirst),
    unreadable: unreadable.sort((a, b) => a.stack.localeCompare(b.stack)),
    unmatched: patterns.takeUnmatched(),
  };
}

function originOf({ name, isFile }: Source, urn: string): Omit<Origin, "excepted"> & { stackName: StackName } {
  const inUrn = stackOfUrn(urn);
  if (isFile) return { stack: `${inUrn.project}/${inUrn.stack}`, file: name, stackName: inUrn };
  return { stack: name, file: null, stackName: { ...parseStackName(name), ...inUrn } };
}

function worstFirst(a: AuditedGroup, b: AuditedGroup): number {
  const byRisk = RISKS.indexOf(a.row.risk) - RISKS.indexOf(b.row.risk);
  const byName = a.row.stack.localeCompare(b.row.stack) || a.row.urn.localeCompare(b.row.urn);
  return b.loss - a.loss || byRisk || byName;
}
