// Reads live sizes. Nothing here rejects, and the AWS SDK is loaded only by the first read.
import type { Found, Live } from "../forecast/types";
import type { Locator } from "../groups/group";
import { type Provider, remember, textOf } from "../resource";
import { settings } from "../run";
import { accessOf } from "./access";
import { Fault, unreadable } from "./faults";
import { finderFor } from "./finder";

const FRESH_MILLISECONDS = 30_000;

export interface Target {
  provider: Provider | undefined;
  locator: Locator;
  /** Overrides the provider's region. */
  region?: string;
  /** The account that the group is known to be in. */
  account?: string;
  /** The state says that there is no such group, so a miss needs no second opinion. */
  presumedNew?: boolean;
}

const sessions = new Map<string, ReturnType<typeof open>>();
const sessionKeys = new Map<Provider, string>();
const readings = new Map<string, { taken: number; live: Promise<Live> }>();

async function open(provider: Provider, region: string | undefined) {
  const access = accessOf(provider.props, process.env);
  const { connect } = await import("./connection");
  const connection = await connect(access, region, settings.timeoutSeconds);
  return { connection, find: finderFor(connection), mayAskAccount: access.mayAskAccount };
}

/** Providers that reach AWS in the same way share a session, and so share calls. */
async function session({ provider, region }: Target) {
  if (!provider) throw new Fault("the engine did not show its provider", "run again with the provider included");
  const key = remember(sessionKeys, provider, () => JSON.stringify(accessOf(provider.props, process.env)));
  return remember(sessions, `${key} ${region ?? regionOf(provider)}`, () => open(provider, region));
}

export const regionOf = (provider: Provider | undefined): string | undefined =>
  textOf(provider?.props.region ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION));

/** Loads the SDK now, so that this overlaps with other waiting. */
export const warmUp = (): void => void import("./connection").catch(() => undefined);

/**
 * A reading at most 30 s old. When one has to be taken, `others` are read along with it: the engine analyses one
 * resource at a time, and will ask for them next.
 */
export function readLive(target: Target, others: () => Target[] = () => []): Promise<Live> {
  const key = JSON.stringify({ ...target, provider: target.provider?.urn });
  const reading = readings.get(key);
  if (reading && Date.now() - reading.taken <= FRESH_MILLISECONDS) return reading.live;
  const live = look(target).catch(unreadable);
  readings.set(key, { taken: Date.now(), live });
  for (const other of others()) void readLive(other);
  return live;
}

async function look(target: Target): Promise<Live> {
  const { connection, find, mayAskAccount } = await session(target);
  const group = await find(target.locator, !target.presumedNew);
  // In the wrong account every group looks gone, or worse, is a stranger with the same name.
  const account = group ? group.account : target.account && mayAskAccount ? await connection.account() : undefined;
  if (target.account && account && account !== target.account) {
    throw new Fault(
      `it is in account ${target.account}, but the provider's credentials are for account ${account}`,
      `use credentials for account ${target.account}`,
    );
  }
  return group ? { kind: "found", sizes: group.sizes, unit: group.unit } : { kind: "missing" };
}

/** Adds EKS's own figures for a node group, which are the ones that a refresh stores. */
export async function withEksFigures(target: Target, live: Found): Promise<Live> {
  if (!target.locator.nodeGroup) return live;
  try {
    const { connection } = await session(target);
    return { ...live, reported: (await connection.describeNodeGroup(target.locator.nodeGroup))?.sizes };
  } catch (error) {
    return unreadable(error);
  }
}
