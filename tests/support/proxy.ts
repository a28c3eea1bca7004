// A proxy on loopback. Whatever host it is asked for, it connects to the stand-in AWS and to nothing else.
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { generate } from "selfsigned";
import { listen } from "./aws";

export async function startProxy(aws, hostnames) {
  const altNames = [...hostnames.map((value) => ({ type: 2, value })), { type: 7, ip: "127.0.0.1" }];
  const extensions = [
    { name: "basicConstraints", cA: true },
    { name: "subjectAltName", altNames },
  ];
  const { cert, private: key } = await generate([{ name: "commonName", value: "test" }], {
    algorithm: "sha256",
    extensions,
  });
  const asked = [];
  const tls = createTlsServer({ cert, key }, (request, response) => aws.handle(request, response));
  const proxy = createServer((request, response) => {
    asked.push(request.url);
    aws.handle(request, response);
  }).on("connect", (request, socket) => {
    asked.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    tls.emit("connection", socket);
  });
  return {
    cert,
    asked,
    url: `http://127.0.0.1:${await listen(proxy)}`,
    tlsUrl: `https://127.0.0.1:${await listen(tls)}`,
    stop: () => [proxy, tls].forEach((server) => server.close().closeAllConnections()),
  };
}

/** A proxy that tunnels to any port on loopback, as a company's would to any host. */
export async function startTunnel() {
  const asked = [];
  const proxy = createServer().on("connect", (request, socket) => {
    asked.push(request.url);
    const target = connect(Number(request.url.split(":").at(-1)), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(target).pipe(socket);
    });
    for (const end of [socket, target]) end.on("error", () => [socket, target].forEach((it) => it.destroy()));
  });
  return { asked, url: `http://127.0.0.1:${await listen(proxy)}`, stop: () => proxy.close().closeAllConnections() };
}
