// Finds a profile among the shared config and credentials files.
import { loadSharedConfigFiles } from "@smithy/core/config";
import { devNull } from "node:os";
import type { Identity } from "./identity";
import { Fault } from "./faults";

export interface Profile {
  /** Undefined when no file has the profile. */
  values?: Record<string, string | undefined>;
  /** As the SDK's `fromIni` takes them. */
  source: { profile: string; configFilepath: string; filepath: string };
}

/** The provider merges lists of files, but the SDK reads one of each kind: the one that has the profile. */
export async function findProfile(identity: Identity): Promise<Profile> {
  const profile = identity.profile ?? "default";
  const load = async (kind: "configFile" | "credentialsFile", paths: string[]) => {
    const read = async (path: string) => {
      const loaded = await loadSharedConfigFiles({ configFilepath: path, filepath: path });
      return { path, profiles: loaded[kind] };
    };
    return Promise.all([...new Set(paths)].map(read));
  };
  const kinds = [
    await load("configFile", identity.configFiles),
    await load("credentialsFile", identity.credentialsFiles),
  ];

  const needed = new Set([profile]);
  for (const name of needed) {
    for (const { profiles } of kinds.flat()) needed.add(profiles[name]?.source_profile ?? name);
  }
  const [config, credentials] = kinds.map((files) => {
    const holding = files.filter(({ profiles }) => [...needed].some((name) => name in profiles));
    if (holding.length < 2) return holding[0];
    throw new Fault(
      "the provider's profile is spread over several shared files of one kind, which the pack cannot merge",
      "keep the profile and its source profiles in one config file and one credentials file",
    );
  });

  const sections = [config?.profiles[profile], credentials?.profiles[profile]];
  return {
    values: sections.some(Boolean) ? { ...sections[0], ...sections[1] } : undefined,
    source: { profile, configFilepath: config?.path ?? devNull, filepath: credentials?.path ?? devNull },
  };
}
