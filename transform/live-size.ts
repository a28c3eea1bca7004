// Reads a group's live size through its own provider, so that the transform needs no credentials of its own.
import pLimit from "p-limit";
import type { Kind } from "../core/kinds/kind";
import { regionAndAccount } from "../core/match/place";
import { type Props, textOf } from "../core/model/values";
import type { Reading } from "./decide";
import { type Engine, isTimeout, type ProviderChoice } from "./engine/client";
import { type Lookup, lookupFor } from "./lookups";

/** The autoscaler shares the account's rate limit. */
const MOST_CALLS_AT_ONCE = 16;

/** Only the provider's words tell that a group does not exist. */
const NOT_FOUND = /couldn't find resource|empty result|no matching|(Cluster|Resource)NotFoundException/;

/** `props` are those of the group, stored or planned. Never rejects. */
export type ReadLiveSize = (kind: Kind, props: Props, choice: ProviderChoice) => Promise<Reading>;

export function createLiveSizeReader(engine: Engine, isPreview: boolean): ReadLiveSize {
  const limit = pLimit(MOST_CALLS_AT_ONCE);
  /** How many calls have timed out, for each provider and region. */
  const timeouts = new Map<string, number>();

  function readingOf(lookup: Lookup, reply: Props, props: Props): Reading {
    const { sizes, isDeleted } = lookup.read(reply);
    const unreadable = { status: "unreadable", action: lookup.action } as const;
    // A provider whose settings a preview does not know answers with nothing.
    if (typeof sizes.desired !== "number") return isPreview ? { status: "unknown" } : unreadable;

    const ownAccount = regionAndAccount(props).account;
    const foundAccount = regionAndAccount(reply).account;
    const isStranger = ownAccount && foundAccount && ownAccount !== foundAccount;
    if (isStranger) return unreadable;
    if (isDeleted === "yes") return { status: "gone" };
    return {
      status: "found",
      sizes: { min: Number(sizes.min ?? 0), max: Number(sizes.max ?? Infinity), desired: sizes.desired },
      mayBeDeleted: isDeleted === "maybe",
    };
  }

  return async (kind, props, choice) => {
    const locator = kind.locate(props);
    const lookup = locator && lookupFor(locator);
    if (!lookup) return { status: "unreadable" };
    // Before aws v7 there is no such argument, and none is stored.
    const region = textOf(props.region);
    const route = `${choice.provider} ${region}`;
    const timeoutsBefore = timeouts.get(route) ?? 0;
    const timedOut = { status: "unreadable", action: lookup.action, isTimeout: true } as const;

    return limit(async (): Promise<Reading> => {
      // A call that has waited behind one that timed out gives up, so that silence costs one deadline and not one each.
      if ((timeouts.get(route) ?? 0) > timeoutsBefore) return timedOut;
      try {
        return readingOf(lookup, await engine.invoke(lookup.token, { ...lookup.args, region }, choice), props);
      } catch (error) {
        if (isTimeout(error)) {
          timeouts.set(route, (timeouts.get(route) ?? 0) + 1);
          return timedOut;
        }
        return NOT_FOUND.test(String(error)) ? { status: "gone" } : { status: "unreadable", action: lookup.action };
      }
    });
  };
}
