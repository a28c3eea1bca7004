// Tells whether a program has been edited between two runs, as far as another process can see that.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, type Env } from "../model/values";
import { digestOf } from "./handover";

/** Other JSON and YAML files are left out, since runs write them: plans, reports and logs. */
const SOURCE = /\.([cm]?[jt]s|py|go|[cf]s|vb|java)$|^(Pulumi|Main)\..*(ya?ml|json)$/;
const NOT_OWN = /^(\..*|node_modules|site-packages|__pycache__|obj|target|build)$/;
/** An inline program can run in any folder, however large. */
const MOST_FILES_AND_FOLDERS = 5000;

/** The engine sets these anew for each run, or they hold credentials that may be renewed. */
const CHANGING_VARIABLE = /^(PULUMI_|AWS_|OTEL_|TRACE)/;

export function programDigest(folder: string | undefined, env: Env, config: Env = {}): string {
  const variables = Object.entries(env).filter(([name]) => !CHANGING_VARIABLE.test(name));
  const files = folder ? sourcesIn(folder).map((path) => [path, attempt(() => digestOf(readFileSync(path)))]) : [];
  return digestOf(JSON.stringify([variables.sort(), Object.entries(config).sort(), files]));
}

function sourcesIn(root: string): string[] {
  const sources: string[] = [];
  // The loop also visits the folders that it adds, so the nearest files come first.
  const folders = [root];
  for (const folder of folders) {
    if (sources.length + folders.length > MOST_FILES_AND_FOLDERS) break;
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true }), [])) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && SOURCE.test(entry.name)) sources.push(path);
      if (entry.isDirectory() && !NOT_OWN.test(entry.name)) folders.push(path);
    }
  }
  return sources.sort();
}
