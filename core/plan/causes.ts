// Works out what replaces a group, which the engine never tells a policy.
import { type PlannedGroup, regionAndAccount, type StoredGroup } from "../match/groups";
import { changesOf } from "../model/diff";
import { isDefaultProvider } from "../model/resource";
import { at } from "../model/values";
import type { Run } from "../run";

export interface Causes {
  /** --replace or a taint. The engine then skips the provider's diff, and shows the program's own values. */
  forced: string[];
  byProvider: string[];
  byEngine: string[];
  /** What may replace it, but cannot be judged from the state: a secret input, or an option. */
  hidden: string[];
  doubtful: string[];
  /** It is deleted ahead of a resource that it depends on, which only a preview shows. */
  cascades?: boolean;
}

export function causesOf(run: Run, group: PlannedGroup, stored?: StoredGroup, storedInputs?: StoredGroup): Causes {
  const { urn, props, provider } = group.resource;
  const only = (...causes: unknown[]) => causes.filter((cause) => typeof cause === "string");
  const forced = only(run.cli.flags().replaces(urn) && "--replace", stored?.resource.tainted && "taint");
  if (!stored) return { forced, byProvider: [], byEngine: [], hidden: [], doubtful: [] };

  const { inputs, outputs, providerUrn = "", replaceOnChanges, replacedWith, hasTrigger } = stored.resource;
  const identity = changesOf(group.identity, storedInputs?.identity, stored.identity);
  const region = props.region ?? provider?.props.region ?? (run.env.AWS_REGION || run.env.AWS_DEFAULT_REGION);
  const moved = region !== undefined && region !== (regionAndAccount(outputs).region ?? region) && "region";
  // Before CLI 3.151, a move to or from an explicit provider replaces a resource, whatever the provider's settings.
  const switched = provider && providerUrn !== provider.urn && !provider.aliases?.includes(providerUrn);
  const explicit = switched && [providerUrn, provider.urn].some((it) => !isDefaultProvider(it));

  // Of a path with brackets or a star, only the plain part before them can be compared.
  const watched = (exact: boolean) => {
    const paths = replaceOnChanges.flatMap((path) => (path === "*" ? Object.keys({ ...inputs, ...props }) : path));
    const plain = paths.filter((path) => /^[\w.]+$/.test(path) === exact).map((path) => path.split(/\.?[[*]/)[0] ?? "");
    const values = (of: unknown) => Object.fromEntries(plain.map((path) => [path, (path ? at(of, path) : of) ?? null]));
    return changesOf(values(props), values(inputs), values(outputs));
  };
  const [exact, rough] = [watched(true), watched(false)];
  return {
    forced,
    byProvider: only(...identity.changed, props.region !== undefined && moved),
    byEngine: only(
      props.region === undefined && moved,
      explicit && run.cli.isBefore(151) && "provider",
      exact.changed.length > 0 && "replaceOnChanges",
    ),
    hidden: identity.hidden.map((key) => `a secret ${key}`),
    doubtful: only(
      [...exact.hidden, ...rough.changed, ...rough.hidden].length > 0 && "replaceOnChanges",
      hasTrigger && "replacementTrigger",
      replacedWith.length > 0 && "replaceWith or deletedWith",
    ),
  };
}
