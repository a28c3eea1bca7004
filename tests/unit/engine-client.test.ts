// The transform leaves out a stop if the run is ending anyway. It must not take a slow engine for one that has ended.
import assert from "node:assert/strict";
import { status } from "@grpc/grpc-js";
import { engineOver, Timeout } from "../../transform/engine/client";

function engineWhoseCallsEndIn(error) {
  const client = {
    makeUnaryRequest: (...args) => void setImmediate(args.at(-1), error, Buffer.alloc(0)),
    close: () => undefined,
  };
  return engineOver(client, client, { project: "shop", stack: "dev" });
}

describe("a run", () => {
  it("is running while its engine answers", async () => {
    assert.equal(await engineWhoseCallsEndIn(null).isRunning(), true);
  });

  it("is running if its engine is too slow to answer", async () => {
    assert.equal(await engineWhoseCallsEndIn(new Timeout()).isRunning(), true);
  });

  it("has ended once its engine refuses calls", async () => {
    assert.equal(await engineWhoseCallsEndIn({ code: status.UNAVAILABLE }).isRunning(), false);
  });
});
