// Stops the run if the daemon dies.
//
// The engine reports a dead transform with the code of its own shutdown. A component written in Node takes that for the
// end of the run: it hangs, or it returns without its children, which the engine then deletes. So this process holds the
// engine's connection open too, as its fourth file, and the engine waits until the run has been stopped.
import { text } from "node:stream/consumers";
import type { RunAddress } from "../keep-request";

async function watch(): Promise<void> {
  // The daemon keeps this input open for as long as it lives, and kills this process before an orderly end.
  const address = JSON.parse(await text(process.stdin)) as RunAddress;
  const { connectToEngine } = await import("../engine/client");
  await connectToEngine(address).stopRun(
    "The process that serves keepLiveSize() has died. That stops the run. Fix: run again.",
  );
}

void watch().finally(() => process.exit());
