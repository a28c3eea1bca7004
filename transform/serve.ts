// Serves the transform to the engine for the length of one run. Every language comes through here.
import { startCallbackServer } from "./engine/callback-server";
import { connectToEngine, type RunAddress } from "./engine/client";
import { watchRunEnd } from "./engine/run-end";
import { createStackTransform } from "./stack-transform";

/**
 * Resolves once the transform is in place, with a promise of its end. Nothing here keeps the process alive.
 * The engine runs stack transforms in the order in which it learns of them, so this one waits for `others`.
 */
export async function serveTransform(
  address: RunAddress,
  except: string[],
  others: Promise<void> = Promise.resolve(),
): Promise<{ ended: Promise<void> }> {
  const engine = connectToEngine(address);
  const { transform, atRunEnd } = createStackTransform(address, engine, except);
  const server = await startCallbackServer(transform);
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

  await others;
  await engine.registerTransform(server.target, server.token);
  return { ended };
}
