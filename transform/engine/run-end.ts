// No call tells a transform that its run is over. The engine's resource monitor does, by ending its connections.
import { connect } from "node:http2";

/**
 * Resolves when the monitor shuts down or its process is gone. A call is held open meanwhile, for which a monitor that
 * is shutting down waits. So the engine still prints what is logged before `release`.
 */
export function watchRunEnd(monitor: string): { ended: Promise<void>; release(): void } {
  const session = connect(`http://${monitor}`);
  session.unref();
  const ended = new Promise<void>((resolve) => {
    for (const event of ["goaway", "close", "error"]) session.on(event, () => resolve());
  });
  const headers = {
    ":method": "POST",
    ":path": "/pulumirpc.ResourceMonitor/SupportsFeature",
    "content-type": "application/grpc",
    te: "trailers",
  };
  // The session reports any error of this call too.
  session.request(headers).on("error", () => undefined);
  return { ended, release: () => session.destroy() };
}
