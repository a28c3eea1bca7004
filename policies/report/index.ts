// What a run has found. docs/cloud-and-ci.md has the JSON form, which later releases must keep readable.
import { kinds } from "../../core/catalog";
import type { Secrecy } from "../../core/match/secrecy";
import type { Outcome } from "../../core/model/codes";
import type { Live } from "../../core/model/live";
import { mapSizes, type PlannedSizes, type SizeName } from "../../core/model/sizes";
import { shownInJson } from "../../core/model/text";
import type { About } from "../../core/model/resource";
import { remember } from "../../core/model/values";
import type { Waiver } from "../../core/model/waivers";

/** A size is null when it is a secret. */
export type ShownWaiver = Omit<Waiver, "allowDownTo" | "from"> & { allowDownTo?: number | null; from?: number | null };

export interface Entry {
  policy: string;
  status: "violation" | "waived" | "warning";
  message: string;
  waiver: ShownWaiver | null;
}

/** A size is null when it is a secret. */
export interface Figures {
  outcome: Outcome | "removed" | "unchecked";
  stored: Record<SizeName, number | null> | null;
  live: Record<SizeName, number | null> | null;
  forecast: number | null;
}

export function storedAndLive(stored: PlannedSizes | undefined, live: Live, secrecy: Secrecy) {
  const shown = (sizes?: PlannedSizes) => (sizes ? mapSizes((name) => shownInJson(sizes[name], secrecy.sizes)) : null);
  return { stored: shown(stored), live: shown(live.status === "found" ? live.sizes : undefined) };
}

export type ReportRow = Omit<About, "logicalId"> & Figures & { logicalId: string | null; findings: Entry[] };

export const WORST_FIRST: Figures["outcome"][] = [
  "shrinks",
  "removed",
  "refused",
  "incomparable",
  "armed",
  "unverified",
  "deferred",
  "unchecked",
  "absent",
  "safe",
];

export type Report = ReturnType<typeof createReport>;

export function createReport() {
  const rows = new Map<string, ReportRow>();
  const otherFindings: (Entry & { urn: string | null })[] = [];
  const counts = new Map<string, number>();
  const rowOf = ({ urn, name, type, logicalId }: About) =>
    remember(rows, `${urn} ${logicalId}`, (): ReportRow => ({
      urn,
      name,
      type,
      logicalId: logicalId ?? null,
      outcome: "unchecked",
      stored: null,
      live: null,
      forecast: null,
      findings: [],
    }));

  return {
    groups: () => [...rows.values()],
    otherFindings,
    /** How many findings there are of each sort, which is a policy and a status. */
    counts,
    addFigures: (about: About, figures: Figures) => void Object.assign(rowOf(about), figures),
    addFinding(about: About | undefined, entry: Entry): void {
      const sort = `${entry.policy} ${entry.status}`;
      counts.set(sort, (counts.get(sort) ?? 0) + 1);
      if (about && kinds.has(about.type)) rowOf(about).findings.push(entry);
      else otherFindings.push({ urn: about?.urn ?? null, ...entry });
    },
  };
}

/** Such as "checked 12 groups: 1 shrinks, 1 unverified, 10 safe". Undefined when none was checked. */
export function tally(groups: ReportRow[], noun = "group"): string | undefined {
  const checked = groups.filter(({ outcome }) => outcome !== "unchecked");
  const words = checked.map(wordFor);
  const order = [...WORST_FIRST.filter((outcome) => outcome !== "safe"), "dips", "safe"];
  const counts = order.flatMap((word) => {
    const count = words.filter((other) => other === word).length;
    return count > 0 ? `${count} ${word === "absent" ? "new" : word}` : [];
  });
  if (checked.length === 0) return undefined;
  return `checked ${checked.length} ${noun}${checked.length === 1 ? "" : "s"}: ${counts.join(", ")}`;
}

/** A group that keeps its count is not counted as safe while its capacity dips. */
function wordFor({ outcome, findings }: ReportRow): string {
  return outcome === "safe" && findings.some(({ policy }) => policy === "no-capacity-dip") ? "dips" : outcome;
}
