// Reads a group's live size through its own provider, so that the transform needs no credentials of its own.
import pLimit from "p-limit";
import type { Kind } from "../core/kinds/kind";
import { regionAndAccount } from "../core/match/place";
import { type Live, MISSING } from "../core/model/live";
import { type Props, remember, textOf } from "../core/model/values";
import { DEADLINE_SECONDS, type Engine, type ProviderChoice, Timeout } from "./engine/client";
import { type Lookup, lookupFor, type Running, type RunningLookup, runningLookupFor } from "./lookups";

/** The autoscaler shares the account's rate limit. */
const MOST_CALLS_AT_ONCE = 16;

/** The first calls also wait for the provider to start, which is slow on a busy machine. */
const FIRST_DEADLINE_SECONDS = 60;

/** Only the provider's words tell that a group does not exist, and they differ between its versions. */
const NOT_FOUND =
  /couldn't find resource|empty result|no matching|did not return any results|service with name .* not found|(Cluster|Resource)NotFoundException/;

const failedLookup = (cause: string): Live => ({
  status: "unreadable",
  cause,
  remedy: "let its provider make that call",
});

/** A provider whose settings a preview does not know answers with nothing. */
const NOT_KNOWN_YET: Live = {
  status: "unreadable",
  cause: "this preview does not know its provider's settings",
  remedy: "give those values that a preview can know",
  isKnownInUpdate: true,
};

/** No account is named, since it may follow from a secret role, and a transform is not shown every provider's settings. */
const OTHER_ACCOUNT: Live = {
  status: "other-account",
  cause: "its provider's credentials are for another account than the one that it is in",
  remedy: "use credentials for its own account; to move it, add a new one and drain this one",
};

const NAMELESS: Live = {
  status: "unreadable",
  cause: "the state does not name it",
  remedy: "run `pulumi refresh`",
};

/** The calls of one provider to one region. A silence is a call that has timed out while no other was answered. */
interface Route {
  answers: number;
  silences: number;
}

/** `next` is a look-up that knows better. */
interface Answer {
  reading: Live;
  next?: Lookup;
}

/** `props` are those of the group, stored or planned. Neither function rejects. */
export interface LiveSizeReader {
  read(kind: Kind, props: Props, choice: ProviderChoice): Promise<Live>;
  /** How many of its instances or tasks run. Empty if the provider cannot tell. */
  running(kind: Kind, props: Props, choice: ProviderChoice): Promise<Running>;
}

export function createLiveSizeReader(engine: Engine, isPreview: boolean): LiveSizeReader {
  const limit = pLimit(MOST_CALLS_AT_ONCE);
  const routes = new Map<string, Route>();

  function readingOf(lookup: Lookup, reply: Props, props: Props): Live {
    const { sizes, isDeleted } = lookup.read(reply);
    if (typeof sizes.desired !== "number") return isPreview ? NOT_KNOWN_YET : failedLookup(`${lookup.action} failed`);

    const ownAccount = regionAndAccount(props).account;
    const foundAccount = regionAndAccount(reply).account;
    if (ownAccount && foundAccount && ownAccount !== foundAccount) return OTHER_ACCOUNT;
    if (isDeleted === "yes") return MISSING;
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

    return limit(async (): Promise<Answer> => {
      const seconds = route.answers === 0 ? FIRST_DEADLINE_SECONDS : DEADLINE_SECONDS;
      const timedOut = { reading: failedLookup(`${lookup.action} got no answer in ${seconds} s`) };
      // A call that has waited through a silence gives up, so that a dead endpoint costs one deadline and not one each.
      if (route.silences > silencesBefore) return timedOut;
      const answersBefore = route.answers;
      try {
        const reply = await engine.invoke(lookup.token, { ...lookup.args, region }, choice, seconds);
        route.answers += 1;
        return { reading: readingOf(lookup, reply, props), next: lookup.next?.(reply) };
      } catch (error) {
        if (error instanceof Timeout) {
          if (route.answers === answersBefore) route.silences += 1;
          return timedOut;
        }
        route.answers += 1;
        if (NOT_FOUND.test(String(error))) return { reading: MISSING, next: lookup.ifNotFound };
        return { reading: failedLookup(`${lookup.action} failed`) };
      }
    });
  }

  async function follow(lookup: Lookup, props: Props, choice: ProviderChoice): Promise<Live> {
    const { reading, next } = await ask(lookup, props, choice);
    const isAnswered = reading.status === "found" || reading.status === "missing";
    if (!next || !isAnswered) return reading;
    const better = await follow(next, props, choice);
    if (better.status === "missing") return reading;
    return better.status === "found" && reading.status === "found" ? { ...better, reported: reading.sizes } : better;
  }

  async function count(lookup: RunningLookup, props: Props, choice: ProviderChoice): Promise<Running> {
    const args = { ...lookup.args, region: textOf(props.region) };
    const reply = await limit(() => engine.invoke(lookup.token, args, choice));
    const next = lookup.next?.(reply);
    return { ...lookup.read(reply), ...(next && (await count(next, props, choice))) };
  }

  return {
    async read(kind, props, choice) {
      const locator = kind.locate(props);
      const lookup = locator && lookupFor(locator);
      return lookup ? follow(lookup, props, choice) : NAMELESS;
    },

    async running(kind, props, choice) {
      const locator = kind.locate(props);
      return locator ? count(runningLookupFor(locator), props, choice).catch(() => ({})) : {};
    },
  };
}
