// The process that serves the transform for a program in another language. It ends with the run.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { RunAddress } from "../run-address";
import { serveTransform } from "../serve";
import type { KeepRequest } from "./request";

const A_DAY = 86_400_000;

const watchdogs = new Set<{ kill(): void }>();

function startWatchdog(address: RunAddress, connection: Socket): void {
  // Windows cannot share a socket in this way.
  const shared = process.platform === "win32" ? "ignore" : connection;
  const watchdog = spawn(process.execPath, [join(__dirname, "watchdog.js")], {
    stdio: ["pipe", "ignore", "ignore", shared],
    windowsHide: true,
  });
  // Node stops reading a socket that it has given to a child.
  connection.resume();
  // The run can go on without a watchdog.
  for (const emitter of [watchdog, watchdog.stdin]) emitter?.on("error", () => undefined);
  watchdog.stdin?.write(JSON.stringify(address));
  watchdogs.add(watchdog);
  connection.once("close", () => watchdog.kill());
}

async function serve({ address, except }: KeepRequest): Promise<void> {
  // Nothing in the transform keeps a process alive.
  setInterval(() => undefined, A_DAY);
  const { ended } = await serveTransform(address, except, { onConnection: (socket) => startWatchdog(address, socket) });
  process.send?.("in place");
  await ended;
  for (const watchdog of watchdogs) watchdog.kill();
}

process.once("message", (request: KeepRequest) => {
  serve(request).then(
    () => process.exit(0),
    () => process.exit(1),
  );
});
