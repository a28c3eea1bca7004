// Everything that holds for one stack's run. It is made once and passed, and nothing else in the core holds state.
import { createReader, type Reader } from "./aws/reader";
import { kinds } from "./catalog";
import type { Memo } from "./kinds/kind";
import type { ServicePlace } from "./model/locator";
import type { Note } from "./model/previewed";
import { quote } from "./model/text";
import type { TimeLimit } from "./model/time-limit";
import type { Env } from "./model/values";
import { toState } from "./stack/deployment";
import { createHandover, digestOf, type Digests, type Handover, noHandover } from "./stack/handover";
import type { CliProcess } from "./stack/process";
import { type Cli, type CliError, createCli } from "./stack/pulumi-cli";
import { type LoadState, type StoredState, storedState } from "./stack/stored-state";

/** What a host knows of the run. */
export interface Host {
  mode: "preview" | "update" | "analyze";
  /** `<org>/<project>/<stack>`. `pulumi policy analyze` names none. */
  stack?: string;
  env: Env;
  /** The stack's config. */
  config?: Env;
  /** Whether any part of a key's value is a secret. */
  isSecretConfig?: (key: string) => boolean;
  cliProcess?: CliProcess;
  now: () => number;
  /** Takes the place of the pack's setting. */
  timeLimit?: TimeLimit;
  /** The process may end before an export does. */
  exportsInBackground?: boolean;
  /** Prints, and never fails the run. */
  warn: (message: string) => void;
}

export const DEFAULT_SETTINGS = { timeoutSeconds: 20, readState: true, jobSummary: true };
export type Settings = typeof DEFAULT_SETTINGS;

export interface Run extends Host {
  settings: Settings;
  cli: Cli;
  state: StoredState;
  handover: Handover<Note>;
  aws: Reader;
  memo: Memo;
  /** The stored URNs of the groups that have a verdict, and so need no more readings. */
  judged: Set<string>;
  /** The services whose count is a secret in the program. */
  secretServices: ServicePlace[];
}

/** The types whose inputs and outputs are taken from the state. */
export const isWanted = (type: string): boolean =>
  kinds.has(type) ||
  /^pulumi:providers:aws|^aws:.*(Subnet|schedule:Schedule|LaunchTemplate|eks\/cluster:Cluster)$/.test(type);

export function createRun(host: Host, settings: Settings = DEFAULT_SETTINGS): Run {
  const { stack = "", env, cliProcess, now, warn } = host;
  const timeLimit = host.timeLimit ?? { seconds: settings.timeoutSeconds, option: "timeoutSeconds" };
  const cli = createCli(cliProcess, env, timeLimit, host.exportsInBackground);
  const load: LoadState = async (secrets) => {
    const exported = await cli.exportStack(stack, secrets).catch((error: CliError) => {
      // Only in the project's folder does the export find a backend that Pulumi.yaml names.
      if (cliProcess?.folder || !error.mayBeWrongBackend) throw error;
      throw new Error(
        `${error.message}, and set PULUMI_BACKEND_URL if only Pulumi.yaml or the Automation API names the backend`,
      );
    });
    return toState(exported, stack, isWanted);
  };
  const occasion = () => ({ "a flag": digestOf(cli.flags().scope), ...configDigests(host) });
  return {
    ...host,
    settings,
    cli,
    memo: new Map(),
    judged: new Set(),
    secretServices: [],
    state: storedState(stack && settings.readState ? load : undefined, warn),
    handover: cliProcess ? createHandover(stack, env, cliProcess, occasion) : noHandover(),
    aws: createReader({ env, now, folder: cliProcess?.folder, timeLimit }),
  };
}

/** A secret counts by its key alone. Its hash could give it away, and ESC renews a credential for each command. */
function configDigests({ config = {}, isSecretConfig }: Host): Digests {
  const digests: Digests = {};
  for (const [key, value = ""] of Object.entries(config)) {
    digests[`the config key ${quote(key)}`] = isSecretConfig?.(key) ? "secret" : digestOf(value);
  }
  return digests;
}

/** Whether the process that runs this preview may go on to run its update. */
export function mayUpdateFollow({ cli, cliProcess }: Run): boolean {
  return cliProcess !== undefined && (cliProcess.isAutomated || ["up", "unknown"].includes(cli.flags().command));
}
