// Runs `pulumi stack export`.
import { execFile, type ExecFileException } from "node:child_process";
import { commandLine } from "../command-line";

const MAX_MEGABYTES = 256;

/** Rejects with a message that is fit to print. */
export function exportStack(stack: string, timeoutSeconds: number): Promise<unknown> {
  const options = {
    // From the project's folder, the CLI finds a backend that only Pulumi.yaml names.
    cwd: commandLine()?.folder,
    env: { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" },
    timeout: Math.ceil(timeoutSeconds * 1000),
    killSignal: "SIGKILL" as const,
    maxBuffer: MAX_MEGABYTES * 1024 * 1024,
    encoding: "buffer" as const,
  };
  return new Promise((resolve, reject) => {
    const args = ["stack", "export", "--stack", stack, "--non-interactive"];
    const child = execFile("pulumi", args, options, (error, stdout) => {
      if (error) return reject(new Error(whyItFailed(error, timeoutSeconds)));
      try {
        resolve(JSON.parse(stdout.toString()));
      } catch {
        reject(new Error("`pulumi stack export` did not print JSON"));
      }
    });
    child.stdin?.end();
  });
}

// The CLI's own message is left out, because it can quote a backend URL with its credentials.
function whyItFailed(error: ExecFileException, timeoutSeconds: number): string {
  if (error.code === "ENOENT") return "`pulumi` is not on PATH";
  if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return `it is over the limit of ${MAX_MEGABYTES} MB`;
  if (error.killed) return `\`pulumi stack export\` took over ${timeoutSeconds} s; raise timeoutSeconds`;
  return "`pulumi stack export` failed; run it to see why, and set PULUMI_BACKEND_URL if Pulumi.yaml names the backend";
}
