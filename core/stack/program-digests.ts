// Tells whether a program has been edited between two runs, as far as another process can see that.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt, type Env } from "../model/values";
import { type Digests, digestOf } from "./handover";
import type { CliProcess } from "./process";

const CODE = /\.([cm]?[jt]s|py|go|[cf]s|vb|java)$|^Pulumi\..*ya?ml$/;
const DATA = /\.(json|ya?ml|toml|ini|csv|env)$/;
const NOT_OWN = /^(\..*|node_modules|site-packages|__pycache__|obj|target|build)$/;

/** An inline program can run in any folder, however large. */
const MOST_FILES_AND_FOLDERS = 5000;
const MOST_BYTES = 1_000_000;

/** The engine sets these anew for each run, or they are credentials, which ESC renews for each command. */
const CHANGING = /^(PULUMI_|AWS_|OTEL_|TRACE)|token|secret|password|credential|access_?key/i;

export function programDigests({ folder, args }: CliProcess, env: Env, config: Env = {}): Digests {
  const settings = [...Object.entries(env), ...Object.entries(config)].filter(([name]) => !CHANGING.test(name));
  const digests: Digests = { settings: digestOf(JSON.stringify(settings.sort())) };

  /** A run writes data of its own: a plan, a report, its output, or what the program renders. */
  function isInput(path: string): boolean {
    const { size, mtimeMs } = statSync(path);
    if (CODE.test(basename(path))) return true;
    const isOutput = size === 0 || mtimeMs > performance.timeOrigin || args.some((arg) => arg.endsWith(basename(path)));
    return size <= MOST_BYTES && !isOutput;
  }
  for (const path of folder ? filesIn(folder) : []) {
    const digest = attempt(() => isInput(path) && digestOf(readFileSync(path)));
    if (digest) digests[path] = digest;
  }
  return digests;
}

function filesIn(root: string): string[] {
  const files: string[] = [];
  // The loop also visits the folders that it adds, so the nearest files come first.
  const folders = [root];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_FILES_AND_FOLDERS) break;
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true }), [])) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && (CODE.test(entry.name) || DATA.test(entry.name))) files.push(path);
      if (entry.isDirectory() && !NOT_OWN.test(entry.name)) folders.push(path);
    }
  }
  return files;
}
