// Reads live sizes. Nothing here rejects, and the AWS SDK is loaded only when it is first needed.
import type { AwsPlace } from "../model/locator";
import type { Found, Live } from "../model/plan";
import { typeChain } from "../model/resource";
import { type Env, hasUnknown, remember } from "../model/values";
import { type Access, accessOf } from "./access";
import type { Shared } from "./connection";
import { unreadable } from "./faults";
import { finderFor } from "./finder";

const FRESH_MILLISECONDS = 30_000;

/** How old a reading may be. A "recent" one came in at most 30 s ago, or is still to come. */
export type Age = "any" | "recent" | "now";

export interface Reader {
  /** The `others` are read along with a recent one: the engine analyses one resource at a time, and will ask for them. */
  read(place: AwsPlace, age?: Age, others?: () => AwsPlace[]): Promise<Live>;
  /** Adds the figures that a refresh stores, where a service has its own. */
  withReported(place: AwsPlace, live: Found): Promise<Live>;
  /** Loads the SDK now, so that this overlaps with other waiting. */
  warmUp(): void;
}

export function createReader(options: {
  env: Env;
  folder?: string;
  timeoutSeconds: number;
  now: () => number;
}): Reader {
  const shared: Shared = { ...options, credentials: new Map(), outages: new Map() };
  const accesses = new Map<string, [Access, string]>();
  const sessions = new Map<string, ReturnType<typeof open>>();
  const readings = new Map<string, { taken: number; live: Promise<Live> }>();

  // Not by URN: an audit may meet the same one, with other settings, in two organizations.
  const ids = new Map<string, number>();
  const idOf = ({ provider }: AwsPlace) =>
    remember(
      ids,
      JSON.stringify([
        typeChain(provider?.urn ?? "")[0],
        provider?.props,
        hasUnknown(provider?.props) && provider?.urn,
      ]),
      () => ids.size,
    );

  async function open(access: Access, region: string | undefined) {
    const connection = await (await import("./connection")).connect(access, region, shared);
    return { access, connection, find: finderFor(connection) };
  }

  /** Providers that reach AWS in the same way share a session, and so share calls. */
  async function session(place: AwsPlace) {
    const [access, key] = remember(accesses, JSON.stringify([idOf(place), place.envMappings]), () => {
      const made = accessOf(place, options.env, options.folder);
      return [made, JSON.stringify(made)] as [Access, string];
    });
    return remember(sessions, `${key} ${place.region ?? access.region}`, () => open(access, place.region));
  }

  async function look(place: AwsPlace): Promise<Live> {
    const { access, connection, find } = await session(place);
    const group = await find(place);
    // In the wrong account every group looks gone, or worse, is a stranger with the same name.
    const role = access.identity.roles.at(-1)?.roleArn.split(":")[4];
    const account = group ? group.account : place.account && (access.mayAskAccount ? await connection.account() : role);
    if (place.account && account && account !== place.account) {
      const cause = `it is in account ${place.account}, but the provider's credentials are for account ${account}`;
      const remedy = `use credentials for account ${place.account}; to move the group, add a new one and drain this one`;
      return { kind: "other-account", cause, remedy };
    }
    if (group) return { kind: "found", sizes: group.sizes, unit: group.unit };
    return place.account && !account ? { kind: "missing", isUnconfirmed: true } : { kind: "missing" };
  }

  const read: Reader["read"] = (place, age = "recent", others) => {
    const key = JSON.stringify({ ...place, provider: idOf(place) });
    const last = readings.get(key);
    const oldest = { any: -Infinity, recent: options.now() - FRESH_MILLISECONDS, now: Infinity }[age];
    if (last && last.taken > oldest) return last.live;
    // Timed from its answer, or a long queue would make every reading stale before it came in.
    const reading = { taken: Number.MAX_VALUE, live: look(place).catch(unreadable) };
    readings.set(key, reading);
    void reading.live.then(() => (reading.taken = options.now()));
    if (age !== "now") others?.().forEach((other) => void read(other, age));
    return reading.live;
  };

  async function withReported({ locator, ...place }: AwsPlace, live: Found): Promise<Live> {
    if (locator.service !== "eks") return live;
    const { connection } = await session({ locator, ...place });
    const { clusterName, nodegroupName } = locator;
    return { ...live, reported: (await connection.describeNodeGroup({ clusterName, nodegroupName }))?.sizes };
  }

  return {
    read,
    withReported: (place, live) => withReported(place, live).catch(unreadable),
    // After the current hook has answered, so that the engine need not wait for it.
    warmUp: () => void setTimeout(() => void import("./connection").catch(() => undefined)),
  };
}
