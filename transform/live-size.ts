// Reads a group's live size through its own provider, so that the transform needs no credentials of its own.
import pLimit from "p-limit";
import type { Kind } from "../core/kinds/kind";
import { regionAndAccount } from "../core/match/place";
import { type Props, remember, textOf } from "../core/model/values";
import type { Reading } from "./decide";
import { type Engine, type ProviderChoice, Timeout } from "./engine/client";
import { type Lookup, lookupFor } from "./lookups";

/** The autoscaler shares the account's rate limit. */
const MOST_CALLS_AT_ONCE = 16;

/** Only the provider's words tell that a group does not exist. */
const NOT_FOUND = /couldn't find resource|empty result|no matching|(Cluster|Resource)NotFoundException/;

/** The calls of one provider to one region. A silence is a call that has timed out while no other was answered. */
interface Route {
  answers: number;
  silences: number;
}

/** `next` is a look-up that knows better. */
interface Answer {
  reading: Reading;
  next?: Lookup;
}

/** `props` are those of the group, stored or planned. Never rejects. */
export type ReadLiveSize = (kind: Kind, props: Props, choice: ProviderChoice) => Promise<Reading>;

export function createLiveSizeReader(engine: Engine, isPreview: boolean): ReadLiveSize {
  const limit = pLimit(MOST_CALLS_AT_ONCE);
  const routes = new Map<string, Route>();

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

  function ask(lookup: Lookup, props: Props, choice: ProviderChoice): Promise<Answer> {
    // Before aws v7 there is no such argument, and none is stored.
    const region = textOf(props.region);
    const route = remember(routes, `${choice.provider} ${region}`, () => ({ answers: 0, silences: 0 }));
    const silencesBefore = route.silences;
    const timedOut = { reading: { status: "unreadable", action: lookup.action, isTimeout: true } } as const;

    return limit(async (): Promise<Answer> => {
      // A call that has waited through a silence gives up, so that a dead endpoint costs one deadline and not one each.
      if (route.silences > silencesBefore) return timedOut;
      const answersBefore = route.answers;
      try {
        const reply = await engine.invoke(lookup.token, { ...lookup.args, region }, choice);
        route.answers += 1;
        return { reading: readingOf(lookup, reply, props), next: lookup.next?.(reply) };
      } catch (error) {
        if (error instanceof Timeout) {
          if (route.answers === answersBefore) route.silences += 1;
          return timedOut;
        }
        route.answers += 1;
        if (NOT_FOUND.test(String(error))) return { reading: { status: "gone" }, next: lookup.ifNotFound };
        return { reading: { status: "unreadable", action: lookup.action } };
      }
    });
  }

  async function follow(lookup: Lookup, props: Props, choice: ProviderChoice): Promise<Reading> {
    const { reading, next } = await ask(lookup, props, choice);
    if (!next || reading.status === "unreadable") return reading;
    const better = await follow(next, props, choice);
    return better.status === "gone" ? reading : better;
  }

  return async (kind, props, choice) => {
    const locator = kind.locate(props);
    const lookup = locator && lookupFor(locator);
    return lookup ? follow(lookup, props, choice) : { status: "unreadable" };
  };
}
