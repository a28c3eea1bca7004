// Finds a profile among the shared config and credentials files.
import { loadSharedConfigFiles } from "@smithy/core/config";
import { devNull } from "node:os";
import type { Identity } from "./identity";
import { Fault } from "./faults";

export interface Profile {
  name: string;
  /** The settings of this profile or of one of its sources. Undefined when no file has it. */
  section(name: string): Record<string, string | undefined> | undefined;
  /** As the SDK's credential providers take them. */
  files: { configFilepath: string; filepath: string };
}

/** The provider merges lists of files, but the SDK reads one of each kind: the one that has the profile. */
export async function findProfile(identity: Identity): Promise<Profile> {
  const profile = identity.profile ?? "default";
  const load = async (kind: "configFile" | "credentialsFile", paths: string[]) => {
    const read = async (path: string) => {
      const loaded = await loadSharedConfigFiles({ configFilepath: path, filepath: path });
      // The provider's SDK reads a key in any case.
      const sections = Object.entries(loaded[kind]).map(([name, values]) => {
        return [
          name,
          Object.fromEntries(Object.entries(values).map(([key, value]) => [key.toLowerCase(), value])),
        ] as const;
      });
      return { path, profiles: Object.fromEntries(sections) };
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

  return {
    name: profile,
    section: (name) =>
      (config?.profiles[name] || credentials?.profiles[name]) && {
        ...config?.profiles[name],
        ...credentials?.profiles[name],
      },
    files: { configFilepath: config?.path ?? devNull, filepath: credentials?.path ?? devNull },
  };
}
