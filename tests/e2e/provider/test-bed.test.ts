import * as grpc from "@grpc/grpc-js";
import * as pulumi from "@pulumi/pulumi";
import { ResourceMonitorClient } from "@pulumi/pulumi/proto/resource_grpc_pb";
import { SupportsFeatureRequest } from "@pulumi/pulumi/proto/resource_pb";
import { grpcClientOptions } from "@pulumi/pulumi/runtime/settings";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { awsError } from "../../support/aws";
import { succeeded, useBed } from "../../support/bed";
import { nodeGroup } from "../../support/programs";

describe("the test bed", () => {
  const bed = useBed();

  it("waits for a program that registers outputs just after a blocked update has ended", async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    // As on a busy machine, this process stalls while the engine blocks the update and exits.
    bed.aws.fault = () => (response) => {
      response.on("finish", () => release(execFileSync("sleep", ["2"]).length));
      awsError(403, "AccessDenied")(response);
    };
    const listeners = process.listenerCount("unhandledRejection");
    const run = await bed.up(() => {
      new pulumi.ComponentResource("my:index:App", "app").registerOutputs({ late: held });
      nodeGroup("unprotected");
    });
    // The SDK takes its listener away once the program's last call has failed.
    assert.equal(process.listenerCount("unhandledRejection"), listeners);
    assert.match(run.about("unprotected", "nodegroup-ignores-desired-size"), /does not ignore/);
  });

  it("does not fail a program for a late call of the one before", async () => {
    const late = Object.assign(new Error("14 UNAVAILABLE: No connection established"), { code: 14 });
    succeeded(await bed.preview(() => void Promise.reject(late), { pack: null }));
  });

  it("lets a program reach an engine that got the port of one that has gone", async () => {
    const serve = async (port) => {
      const server = new grpc.Server();
      const bind = promisify(server.bindAsync.bind(server));
      return { server, port: await bind(`127.0.0.1:${port}`, grpc.ServerCredentials.createInsecure()) };
    };
    const gone = await serve(0);
    await promisify(gone.server.tryShutdown.bind(gone.server))();
    const clients = [];
    const call = () => {
      const client = new ResourceMonitorClient(
        `127.0.0.1:${gone.port}`,
        grpc.credentials.createInsecure(),
        grpcClientOptions,
      );
      clients.push(client);
      return promisify(client.supportsFeature.bind(client))(new SupportsFeatureRequest());
    };
    await assert.rejects(call(), { code: grpc.status.UNAVAILABLE });
    const { server } = await serve(gone.port);
    try {
      await assert.rejects(call(), { code: grpc.status.UNIMPLEMENTED });
    } finally {
      clients.forEach((client) => client.close());
      server.forceShutdown();
    }
  });
});
