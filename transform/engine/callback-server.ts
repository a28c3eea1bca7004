// The gRPC server that the engine calls for each resource.
import { type sendUnaryData, Server, ServerCredentials, type ServerUnaryCall, status } from "@grpc/grpc-js";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { decode, encode, type Messages } from "./protocol";

type CallbackRequest = Messages["CallbackRequest"];
type CallbackResponse = Messages["CallbackResponse"];

/** An empty reply leaves the resource as it was. */
export type Transform = (request: Messages["TransformRequest"]) => Promise<Partial<Messages["TransformResponse"]>>;

const CALLBACKS = {
  invoke: {
    path: "/pulumirpc.Callbacks/Invoke",
    requestStream: false,
    responseStream: false,
    requestSerialize: (message: CallbackRequest) => encode("CallbackRequest", message),
    requestDeserialize: (bytes: Buffer) => decode("CallbackRequest", bytes),
    responseSerialize: (message: CallbackResponse) => encode("CallbackResponse", message),
    responseDeserialize: (bytes: Buffer) => decode("CallbackResponse", bytes),
  },
};

export async function startCallbackServer(transform: Transform, onConnection?: (socket: Socket) => void) {
  // Any process on this machine can reach the port, and only the engine is given the token.
  const token = randomUUID();
  const server = new Server({ "grpc.max_receive_message_length": -1 });
  server.addService(CALLBACKS, {
    invoke({ request }: ServerUnaryCall<CallbackRequest, CallbackResponse>, reply: sendUnaryData<CallbackResponse>) {
      if (request.token !== token) return reply({ code: status.PERMISSION_DENIED });
      transform(decode("TransformRequest", request.request)).then(
        (changes) => reply(null, { response: encode("TransformResponse", changes) }),
        () => reply({ code: status.INTERNAL, details: "keepLiveSize() could not read the engine's request" }),
      );
    },
  });

  // The SDK learns that a Node program has finished when its event loop runs dry, so no socket may hold that loop.
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  const listener = createServer({ noDelay: true }, (socket) => {
    onConnection?.(socket);
    injector.injectConnection(socket.unref());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  listener.unref();

  return {
    target: `127.0.0.1:${(listener.address() as AddressInfo).port}`,
    token,
    close(): void {
      listener.close();
      server.tryShutdown(() => undefined);
    },
  };
}
