// Passes a finding on to the engine and to the report, once its waivers are applied.
import type { ReportViolation } from "@pulumi/policy";
import { shownInJson } from "../core/model/text";
import { type Claim, type WaiverSet, standings, type Waiver, waiverFor } from "../core/model/waivers";
import { type Link, linkText } from "../core/output/links";
import { standingText, usedText, waiverToPaste } from "../core/output/waiver-text";
import type { ShownWaiver } from "./report";
import type { Session } from "./session";

export interface Finding extends Claim {
  /** What will happen, why, and the fix, a line each. The way through makes it five lines at most. */
  message: string;
  /** A warning is printed without failing the run, at any enforcement level. */
  status: "violation" | "warning";
  /** What a waiver would accept, where the message does not say. */
  waiverAccepts?: string;
  /** Set where no waiver is offered. `instead` is the way through, if there is one. */
  noWaiver?: { instead?: string };
  link?: Link;
}

export function emit(
  { host, report }: Session,
  finding: Finding,
  waiverSet: WaiverSet,
  violate: ReportViolation,
): void {
  const { about, message } = finding;
  const { policy } = waiverSet;
  const now = host.now();
  const link = linkUnlessGiven(finding);

  if (finding.status === "warning") {
    report.addFinding(about, { policy, status: "warning", message, waiver: null });
    host.warn([message, ...link].join(" "));
    return;
  }
  const waiver = waiverFor(finding, waiverSet, now);
  if (waiver) {
    report.addFinding(about, { policy, status: "waived", message, waiver: shownWaiver(waiver, finding) });
    host.warn(usedText(waiver, policy, message));
    return;
  }
  const objections = standings(finding, waiverSet, now).map((standing) => standingText(...standing, finding));
  const remarks = [...objections, ...waiverSet.hints];
  const text = [message, remarks.join(" ")].filter(Boolean).join("\n");
  report.addFinding(about, { policy, status: "violation", message: text, waiver: null });

  const { noWaiver, waiverAccepts } = finding;
  const offer = noWaiver ? [noWaiver.instead] : [waiverAccepts, waiverToPaste(finding, waiverSet, now)];
  const wayThrough = [...remarks, ...offer];
  const lines = [[message, ...link].join(" "), wayThrough.filter(Boolean).join(" ")];
  violate(lines.filter(Boolean).join("\n"), about.urn);
}

/** A fix may already point to a section of the same page. */
function linkUnlessGiven({ link, message }: Finding): string[] {
  return link && !message.includes(`docs/${link.split("#")[0]}`) ? [linkText(link)] : [];
}

/** A waiver for a secret size has that size in it. */
function shownWaiver(waiver: Waiver, { isLiveSecret = false }: Claim): ShownWaiver {
  const shown = (size?: number) => (size === undefined ? undefined : shownInJson(size, isLiveSecret));
  return { ...waiver, allowDownTo: shown(waiver.allowDownTo), from: shown(waiver.from) };
}
