// The transform's own reading of the protocol, held to the code that Pulumi generates for it.
import { Client, credentials, status } from "@grpc/grpc-js";
import { TransformResourceOptions } from "@pulumi/pulumi/proto/resource_pb";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import assert from "node:assert/strict";
import { promisify } from "node:util";
import { SECRET_KEY, UNKNOWN } from "../../core/model/values";
import { startCallbackServer } from "../../transform/engine/callback-server";
import { decodeProps, encode, encodeProps, withIgnoreChanges } from "../../transform/engine/protocol";
import { unwrapped, withValueAt, wrappedSecretPaths } from "../../transform/engine/wrapped-values";

const secret = (value) => ({ [SECRET_KEY]: "1b47061264138c4ac30d75fd1eb44270", value });
const output = (rest) => ({ [SECRET_KEY]: "d0e6a833031e9bbcd3f4e8bde6ca49a4", dependencies: ["urn"], ...rest });

describe("the transform's protocol", () => {
  it("keeps an option that a later engine adds, and leaves an unset one unset", () => {
    const known = new TransformResourceOptions().setIgnoreChangesList(["a", "b"]).setProtect(false).setVersion("7");
    // Field 99, with the three bytes "new".
    const future = Buffer.from([0x9a, 0x06, 3, ...Buffer.from("new")]);
    const changed = withIgnoreChanges(Buffer.concat([future, known.serializeBinary()]), ["c"]);
    const options = TransformResourceOptions.deserializeBinary(new Uint8Array(changed));
    assert.ok(changed.includes(future));
    assert.deepEqual(options.toObject(), known.setIgnoreChangesList(["c"]).toObject());
    assert.deepEqual([options.hasProtect(), options.hasDeleteBeforeReplace()], [true, false]);
  });

  it("passes props through whole", () => {
    const props = {
      empty: { text: "", zero: 0, no: false, nothing: null, list: [], object: {} },
      nested: [[1.5, "größer ✓"], { a: secret({ b: output({ value: 3 }) }) }],
      asset: { [SECRET_KEY]: "c44067f5952c0a294b673a41bacd8c17", text: "whole" },
    };
    const passed = encodeProps(decodeProps(Struct.fromJavaScript(props).serializeBinary()));
    assert.deepEqual(Struct.deserializeBinary(new Uint8Array(passed)).toJavaScript(), props);
  });

  it("reads and sets a size inside wrappers, and keeps them", () => {
    const props = { block: output({ secret: true, value: { min: 1, size: 2 } }), later: output({}) };
    assert.deepEqual(unwrapped(props), { block: { min: 1, size: 2 }, later: UNKNOWN });
    assert.deepEqual(wrappedSecretPaths(props), ["block"]);
    const changed = withValueAt(props, ["block", "size"], 9);
    assert.deepEqual(changed, { ...props, block: output({ secret: true, value: { min: 1, size: 9 } }) });
    assert.deepEqual(decodeProps(encodeProps(withValueAt(props, ["later", "size"], 9))), props);
  });

  it("answers only a caller that has the token", async () => {
    const server = await startCallbackServer(async () => ({}));
    const client = new Client(server.target, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
    const same = (bytes) => bytes;
    const call = promisify(client.makeUnaryRequest.bind(client, "/pulumirpc.Callbacks/Invoke", same, same));
    try {
      await call(encode("CallbackRequest", { token: server.token }));
      await assert.rejects(call(encode("CallbackRequest", { token: "other" })), { code: status.PERMISSION_DENIED });
    } finally {
      client.close();
      server.close();
    }
  });
});
