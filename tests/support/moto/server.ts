// Starts moto on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { motoServer } from "../tools";

/** moto picks the port itself. One that was picked for it could be taken in the seconds that it needs to start. */
export async function startMoto(env) {
  const child = spawn(motoServer(), ["-H", "127.0.0.1", "-p", "0"], { stdio: ["ignore", "ignore", "pipe"], env });
  let log = "";
  const collect = (chunk) => (log += chunk);
  child.stderr.on("data", collect);
  const address = () => /Running on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
  for (let i = 0; !address(); i++) {
    assert.ok(i < 300 && child.exitCode === null, `moto did not start:\n${log}`);
    await sleep(200);
  }
  // It logs every request, and would block on a full pipe.
  child.stderr.off("data", collect).resume();
  return { url: address(), stop: () => child.kill() };
}
