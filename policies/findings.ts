// Passes a finding on to the engine and to the report, once its secrets are concealed and its waivers applied.
import type { ReportViolation } from "@pulumi/policy";
import { type Claim, type Rules, standings, waiverFor } from "../core/model/waivers";
import { conceal, NO_SECRETS } from "../core/output/conceal";
import { type Runbook, runbookLine } from "../core/output/runbooks";
import type { Secrets } from "../core/output/secrets";
import type { Session } from "./session";
import { standingText, usedText, waiverToPaste } from "./waiver-text";

export interface Finding extends Claim {
  /** What will happen, why, and the fix, a line each. */
  message: string;
  /** A warning is printed without failing the run, at any enforcement level. */
  status: "violation" | "warning";
  secrets?: Secrets;
  /** AWS will refuse the change, so no waiver is offered. */
  isRefused?: boolean;
  runbook?: Runbook;
}

export function emit({ host, report }: Session, finding: Finding, rules: Rules, violate: ReportViolation): void {
  const { about, secrets = NO_SECRETS } = finding;
  const { policy } = rules;
  const now = host.now();
  const message = conceal(finding.message, secrets);
  const link = finding.runbook ? [runbookLine(finding.runbook)] : [];

  if (finding.status === "warning") {
    report.addFinding(about, { policy, status: "warning", message, waiver: null });
    host.warn([message, ...link].join("\n"));
    return;
  }
  const waiver = waiverFor(finding, rules, now);
  if (waiver) {
    report.addFinding(about, { policy, status: "waived", message, waiver });
    host.warn(usedText(waiver, policy, message));
    return;
  }
  const objections = standings(finding, rules, now).map((standing) => conceal(standingText(...standing), secrets));
  const text = [message, ...objections, ...rules.hints].join("\n");
  const offer = finding.isRefused ? [] : [waiverToPaste(finding, rules, now, secrets)];
  report.addFinding(about, { policy, status: "violation", message: text, waiver: null });
  violate([text, ...link, ...offer].join("\n"), about.urn);
}
