// The process that serves the transform for a program in another language. It ends with the run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import type { KeepRequest, RunAddress } from "../keep-request";
import { serveTransform } from "../serve";

/** The engine keeps one connection, but any process on this machine can open more. */
const MOST_WATCHDOGS = 3;

const watchdogs = new Set<{ kill(): void }>();

function startWatchdog(address: RunAddress, connection: Socket): void {
  if (watchdogs.size >= MOST_WATCHDOGS) return;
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
  watchdog.once("exit", () => watchdogs.delete(watchdog));
  connection.once("close", () => watchdog.kill());
}

/** A program connects to this port to learn that the daemon lives. The daemon hangs up once `checked` has resolved. */
async function openSignOfLife(checked: Promise<void>): Promise<number> {
  const server = createServer((socket) => {
    socket.on("error", () => undefined);
    void checked.finally(() => socket.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function serve(request: KeepRequest): Promise<void> {
  const onConnection = (socket: Socket) => startWatchdog(request.address, socket);
  const { checked, ended } = await serveTransform(request, { onConnection });
  process.send?.(await openSignOfLife(checked));
  await ended;
  for (const watchdog of watchdogs) watchdog.kill();
}

// The listener stays, so that the channel keeps this process alive until its port does.
process.on("message", (request: KeepRequest) => {
  serve(request).then(
    () => process.exit(0),
    () => process.exit(1),
  );
});
