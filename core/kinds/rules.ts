// A group's rules: how updates treat its sizes, and how messages speak of it.
import type { Problem } from "../model/doubt";
import { nearMisses, protects } from "../model/ignore-changes";
import type { Locator } from "../model/locator";
import type { SizeRules } from "../model/plan";
import type { About } from "../model/resource";
import { mapSizes, type SizeName } from "../model/sizes";
import { quote } from "../model/text";
import type { Sends } from "../model/update";

/** Where each size is, as `ignoreChanges` and messages spell it. */
export type Paths = Record<SizeName, string>;

/** The path of a size that a type does not have. */
export const NO_PATH = "";

export interface GroupRules extends SizeRules {
  paths: Paths;
  /** The action when nothing is edited. */
  atRest: "none" | "idle";
  ignoredSizes(ignoreChanges: string[]): Record<SizeName, boolean>;
  wording: Wording;
}

export interface Wording {
  title(about: About): string;
  /** Who sets the sizes, as the subject of a sentence. */
  sender: string;
  /** How to stop an update from sending a size below `least`. */
  sizeFix(urn: string, least?: string): string;
  /** How to have a replacement start at `least`. */
  startFix(urn: string, least: string): string;
  /** How to have a create wait until the new group runs, for a type whose create may not. */
  waitFix?: string;
  /** How the user spells the max. */
  maxName(urn: string): string;
  /** A line for each entry of ignoreChanges that looks meant for the size, and does not protect it. */
  nearMissLines(ignoreChanges: string[]): string[];
  /** The arguments of the `aws` command that gives the group these sizes. Each name goes through `shown`. */
  resizeCommand: (
    locator: Locator,
    sizes: { desired: string; min?: string; max?: string },
    shown: (name: string) => string,
  ) => string[] | undefined;
  /** Whether the steps of the runbooks apply to it. */
  hasRunbooks: boolean;
  /** Why it cannot be located, where there is more to say than that it has no name. */
  nameless?: Problem;
}

export const nearMissLine = (entry: string, why: string): string =>
  `ignoreChanges has ${quote(entry)}, which does not protect it: ${why}.`;

/** The rules of a group whose sizes are inputs of a resource on the Terraform bridge. */
export function rulesForInputs(
  paths: Paths,
  sends: Sends,
  wording: Pick<Wording, "title" | "sizeFix" | "resizeCommand" | "waitFix">,
): GroupRules {
  const limitingSize = paths.desired === NO_PATH ? "max" : "desired";
  const limitingPath = paths[limitingSize];
  return {
    paths,
    limitingSize,
    sends,
    ignoredFrom: "stored-output",
    isResentByOtherEdits: false,
    hasSizeInputs: true,
    atRest: "idle",
    ignoredSizes: (entries) => mapSizes((name) => paths[name] !== NO_PATH && protects(entries, paths[name])),
    wording: {
      sender: "The program",
      startFix: (_, least) => `set ${limitingPath} to ${least} in the program`,
      maxName: () => paths.max,
      nearMissLines: (entries) =>
        nearMisses(entries, limitingPath).map(
          ({ entry, why }) => `${nearMissLine(entry, why)} The right spelling is ${quote(limitingPath)}.`,
        ),
      hasRunbooks: true,
      ...wording,
    },
  };
}
