// What a project's own files say.
import type * as Yaml from "js-yaml";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Refresh } from "../model/plan";
import { at, attempt } from "../model/values";

const LANGUAGES = ["nodejs", "python", "go", "dotnet", "java", "yaml"] as const;
export type Language = (typeof LANGUAGES)[number];

/** In the order in which the CLI tries them. */
const EXTENSIONS = [".json", ".yaml", ".yml"];

export interface Project {
  language?: Language;
  /** Whether a run refreshes, unless a flag says otherwise. */
  refresh: Refresh;
}

/** `folder` is where the CLI runs, if that can be seen. */
export function readProject(folder: string | undefined): Project {
  const path = folder && projectFileFrom(folder);
  const settings = path ? attempt(() => parseFile(path)) : undefined;
  if (settings === undefined) return { refresh: "unknown" };
  // The runtime is a name, or an object that has one.
  const runtime = at(settings, "runtime.name") ?? at(settings, "runtime");
  return {
    language: LANGUAGES.find((language) => language === runtime),
    refresh: at(settings, "options.refresh") === "always" ? "yes" : "no",
  };
}

/** Whether the stack's own file shows a key of its config to hold no secret. */
export function isPlainConfig(folder: string | undefined, stack: string, key: string): boolean {
  const stackFile = folder && projectFileFrom(folder)?.replace(/\.\w+$/, (extension) => `.${stack}${extension}`);
  const value = stackFile ? attempt(() => at(parseFile(stackFile), `config.${key}`)) : undefined;
  return value !== undefined && !JSON.stringify(value).includes('"secure":');
}

/** The CLI uses the nearest project file at or above its folder. */
function projectFileFrom(folder: string): string | undefined {
  const own = EXTENSIONS.map((extension) => join(folder, `Pulumi${extension}`)).find(existsSync);
  return own ?? (dirname(folder) === folder ? undefined : projectFileFrom(dirname(folder)));
}

function parseFile(path: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the audit never needs it
  const { load } = require("js-yaml") as typeof Yaml;
  return load(readFileSync(path, "utf8"));
}
