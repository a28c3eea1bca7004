// Reads live sizes. Nothing here rejects, and the AWS SDK is loaded only when it is first needed.
import type { Problem } from "../model/doubt";
import { type Found, haveBoundsMoved, inOtherAccount, type Live, MISSING } from "../model/live";
import type { AwsPlace } from "../model/locator";
import { typeChain } from "../model/resource";
import type { PlannedSizes } from "../model/sizes";
import type { TimeLimit } from "../model/time-limit";
import { type Env, hasUnknown, remember } from "../model/values";
import { type Access, accessOf } from "./access";
import type { Connection, Shared } from "./connection";
import { unreadable } from "./faults";
import { finderFor } from "./finder";
import { UNCOUNTED, withInstances, withTasks } from "./in-service";

const FRESH_MILLISECONDS = 30_000;

const UNCONFIRMED: Live = {
  status: "unconfirmed",
  cause: "AWS does not show it, and skipRequestingAccountId keeps the account from being confirmed",
  remedy: "use credentials for its account, or run `pulumi refresh` if it was deleted",
};

/** How old a reading may be. A "recent" one came in at most 30 s ago, or is still to come. One of "now" is not kept. */
export type Age = "any" | "recent" | "now";

export interface Reader {
  /** The `others` are read along with a recent one: the engine analyses one resource at a time, and will ask for them. */
  read(place: AwsPlace, age?: Age, others?: () => AwsPlace[]): Promise<Live>;
  /** Adds EKS's own figures, which a refresh stores, to a node group whose bounds in AWS are not the `stored` ones. */
  withReported(place: AwsPlace, live: Live, stored: PlannedSizes): Promise<Live>;
  /** Adds what a group has running, which matters where it is about to be deleted. */
  withInService(place: AwsPlace, live: Live): Promise<Live>;
  /** Adds a node group's status, which takes one call to EKS for each. */
  withStatus(place: AwsPlace, live: Live): Promise<Live>;
  /** Whether the service at this place has a scalable target, in any stack or in none. */
  hasTarget(place: AwsPlace, resourceId: string): Promise<boolean | Problem>;
  /** Loads the SDK now, so that this overlaps with other waiting. */
  warmUp(): void;
}

export function createReader(options: { env: Env; folder?: string; timeLimit: TimeLimit; now: () => number }): Reader {
  const shared: Shared = { ...options, credentials: new Map(), outages: new Map() };
  const accesses = new Map<string, [Access, string]>();
  const sessions = new Map<string, ReturnType<typeof open>>();
  const readings = new Map<string, { taken: number; live: Promise<Live> }>();

  // Not by URN: an audit may meet the same one, with other settings, in two organizations.
  const ids = new Map<string, number>();
  function idOf({ provider }: AwsPlace): number {
    const type = typeChain(provider?.urn ?? "")[0];
    // Unknown settings all look alike, so there the URN has to tell providers apart after all.
    const urn = hasUnknown(provider?.props) ? provider?.urn : undefined;
    return remember(ids, JSON.stringify([type, provider?.props, urn]), () => ids.size);
  }

  async function open(access: Access, region: string | undefined) {
    const connection = await (await import("./connection")).connect(access, region, shared);
    return { access, connection, ...finderFor(connection) };
  }

  /** Providers that reach AWS in the same way share a session, and so share calls. */
  async function session(place: AwsPlace) {
    const [access, key] = remember(
      accesses,
      JSON.stringify([idOf(place), place.envMappings, place.secretSettings]),
      () => {
        const made = accessOf(place, options.env, options.folder);
        return [made, JSON.stringify(made)] as [Access, string];
      },
    );
    return remember(sessions, `${key} ${place.region ?? access.region}`, () => open(access, place.region));
  }

  async function look(place: AwsPlace): Promise<Live> {
    const { access, connection, find } = await session(place);
    const group = await find(place);
    const live = group ? figuresOf(group) : MISSING;
    if (!place.account) return live;

    // In the wrong account every group looks gone, or worse, is a stranger with the same name.
    const account = group ? group.account : await accountOf(access, connection);
    if (account && account !== place.account)
      return inOtherAccount(place.account, account, access.identity.hasSecretName);
    return group || account ? live : UNCONFIRMED;
  }

  const read: Reader["read"] = (place, age = "recent", others) => {
    if (age === "now") return look(place).catch(unreadable);
    const key = JSON.stringify({ ...place, provider: idOf(place) });
    const last = readings.get(key);
    const oldest = age === "any" ? -Infinity : options.now() - FRESH_MILLISECONDS;
    if (last && last.taken > oldest) return last.live;
    // Timed from its answer, or a long queue would make every reading stale before it came in.
    const reading = { taken: Number.MAX_VALUE, live: look(place).catch(unreadable) };
    readings.set(key, reading);
    void reading.live.then(() => {
      reading.taken = options.now();
    });
    others?.().forEach((other) => void read(other, age));
    return reading.live;
  };

  async function withReported({ locator, ...place }: AwsPlace, live: Live, stored: PlannedSizes): Promise<Live> {
    if (locator.service !== "eks" || live.status !== "found" || !haveBoundsMoved(live, stored)) return live;
    const { connection } = await session({ locator, ...place });
    const { clusterName, nodegroupName } = locator;
    return { ...live, reported: (await connection.describeNodeGroup({ clusterName, nodegroupName }))?.sizes };
  }

  async function withInService(place: AwsPlace, live: Live): Promise<Live> {
    if (live.status !== "found") return live;
    if (place.locator.service === "ecs") return withTasks(live);
    return withInstances(live, await (await session(place)).findInstances(place));
  }

  async function withStatus({ locator, ...place }: AwsPlace, live: Live): Promise<Live> {
    if (locator.service !== "eks" || live.status !== "found") return live;
    const { connection } = await session({ locator, ...place });
    const { clusterName, nodegroupName } = locator;
    const eksStatus = (await connection.describeNodeGroup({ clusterName, nodegroupName }))?.eksStatus;
    return eksStatus === undefined ? UNCOUNTED : { ...live, eksStatus };
  }

  return {
    read,
    withInService: (place, live) => withInService(place, live).catch(unreadable),
    withStatus: (place, live) => withStatus(place, live).catch(unreadable),
    withReported: (place, live, stored) => withReported(place, live, stored).catch(unreadable),
    hasTarget: (place, resourceId) =>
      session(place)
        .then((opened) => opened.hasTarget(resourceId))
        .catch(unreadable),
    // After the current hook has answered, so that the engine need not wait for it.
    warmUp: () => void setTimeout(() => void import("./connection").catch(() => undefined)),
  };
}

function figuresOf({ sizes, unit, weights, running, hasUnready }: Found): Live {
  return { status: "found", sizes, unit, weights, running, hasUnready };
}

/** Undefined if the provider's settings forbid asking, and name no role whose ARN would tell. */
async function accountOf({ mayAskAccount, identity }: Access, connection: Connection): Promise<string | undefined> {
  return mayAskAccount ? connection.account() : identity.roles.at(-1)?.roleArn.split(":")[4];
}
