// `capacity-guard keep`: starts the process that serves the transform, and returns once that is in place.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { at } from "../../core/model/values";
import type { KeepRequest } from "../keep-request";
import { HELP, parseKeepRequest } from "./request";

/** Gives the port that is open while the daemon lives. */
function startDaemon(request: KeepRequest): Promise<number> {
  // A program waits for whoever holds its output. And Ctrl-C must not reach the daemon, which the engine may still call.
  const daemon = spawn(process.execPath, [join(__dirname, "daemon.js")], {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error("the transform could not be registered with the engine of this run"));
    daemon.once("error", fail).once("exit", fail);
    daemon.once("message", (port: number) => {
      daemon.disconnect();
      daemon.unref();
      resolve(port);
    });
    daemon.send(request);
  });
}

async function main(args: string[]): Promise<void> {
  const request = await parseKeepRequest(args, process.env);
  process.stdout.write(request === "help" ? HELP : `${await startDaemon(request)}\n`);
}

main(process.argv.slice(3)).catch((error: unknown) => {
  process.stderr.write(`capacity-guard: ${String(at(error, "message"))}.\n`);
  process.exitCode = 2;
});
