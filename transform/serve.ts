// Serves the transform to the engine for the length of one run. Every language comes through here.
import type { Socket } from "node:net";
import { startCallbackServer } from "./engine/callback-server";
import { connectToEngine } from "./engine/client";
import { watchRunEnd } from "./engine/run-end";
import type { KeepRequest } from "./keep-request";
import { createStackTransform } from "./stack-transform";

export interface ServeOptions {
  /** The engine runs stack transforms in the order in which it learns of them, and this one is registered after this. */
  after?: Promise<void>;
  /** Is given each connection to the server, before anything is read from it. */
  onConnection?: (socket: Socket) => void;
}

export interface Served {
  /** The run has been stopped by then, if a group was declared ahead of the transform. */
  checked: Promise<void>;
  ended: Promise<void>;
}

/** Resolves once the transform is in place. Nothing here keeps the process alive. */
export async function serveTransform(request: KeepRequest, { after, onConnection }: ServeOptions): Promise<Served> {
  const { address } = request;
  const engine = connectToEngine(address);
  const { transform, checkEarlierGroups, atRunEnd } = createStackTransform(request, engine);
  const server = await startCallbackServer(transform, onConnection);
  const runEnd = watchRunEnd(address.monitor);

  // A Node program in a folder can exit before the engine ends the run.
  const beforeExit = () => void atRunEnd();
  process.once("beforeExit", beforeExit);
  const ended = runEnd.ended.then(atRunEnd).finally(() => {
    process.off("beforeExit", beforeExit);
    runEnd.release();
    server.close();
    engine.close();
  });

  await after;
  await engine.registerTransform(server.target, server.token);
  return { checked: checkEarlierGroups(), ended };
}
