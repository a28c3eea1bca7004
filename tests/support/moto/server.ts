// Starts moto on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../aws";
import { motoServer } from "../tools";

export async function startMoto(env) {
  const program = motoServer();
  const probe = createServer();
  const port = await listen(probe);
  probe.close();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(program, ["-H", "127.0.0.1", "-p", `${port}`], { stdio: "ignore", env });
  for (let i = 0; !(await fetch(`${url}/moto-api/`).catch(() => false)); i++) {
    assert.ok(i < 300, "moto did not start");
    await sleep(200);
  }
  return { url, stop: () => child.kill() };
}
