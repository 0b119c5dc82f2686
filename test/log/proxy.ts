import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import tls from "node:tls";
import { onTestFinished } from "vitest";
import { services } from "../support/services.ts";

const PRODUCE = 0;

async function listen(server: net.Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as net.AddressInfo).port;
}

/** Calls back with each whole message of Kafka's protocol, length included. */
function onFrames(socket: net.Socket, handle: (frame: Buffer) => void) {
  let rest = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 4 && rest.length >= 4 + rest.readInt32BE(0)) {
      const length = 4 + rest.readInt32BE(0);
      handle(rest.subarray(0, length));
      rest = rest.subarray(length);
    }
  });
}

/** Stands in front of the tests' broker, and puts its own port in the address that the broker advertises. */
export async function kafkaProxy(secure?: tls.TlsOptions) {
  const [host = "", port] = (services?.kafka ?? "").split(":");
  const advertised = Buffer.concat([Buffer.from(host), Buffer.alloc(4)]);
  advertised.writeInt32BE(Number(port), host.length);
  const sockets = new Set<net.Socket>();
  const faults = { down: false, repliesToLose: 0, refuses: (_apiKey: number) => false };

  const relay = (client: net.Socket) => {
    const broker = net.connect({ host, port: Number(port), noDelay: true });
    const cut = () => [client, broker].map((socket) => socket.destroy());
    sockets.add(client.setNoDelay(true));
    for (const socket of [client, broker]) socket.on("error", cut).on("close", cut);
    let apiKey = -1;
    onFrames(client, (frame) => {
      apiKey = frame.readInt16BE(4);
      if (faults.down || faults.refuses(apiKey)) cut();
      else broker.write(frame);
    });
    onFrames(broker, (frame) => {
      if (apiKey === PRODUCE && faults.repliesToLose > 0) {
        faults.repliesToLose--;
        return void cut();
      }
      const at = frame.indexOf(advertised);
      if (at >= 0) frame.writeInt32BE(ownPort, at + host.length);
      client.write(frame);
    });
  };
  const ownPort = await listen(secure ? tls.createServer(secure, relay) : net.createServer(relay));
  const disconnectAll = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(disconnectAll);
  return Object.assign(faults, { disconnectAll, address: `${host}:${ownPort}` });
}

/** Stands in front of the tests' registry. `intercept` may answer with a status in its place. */
export async function registryProxy(intercept: (request: http.IncomingMessage) => number | null) {
  const registry = services?.registry ?? "";
  const server = http.createServer((request, response) => {
    const status = intercept(request);
    if (status) return void response.writeHead(status).end("<html>A page from a proxy</html>");
    const { authorization: _, ...headers } = request.headers;
    const forwarded = http.request(registry + request.url, { method: request.method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers));
    });
    request.pipe(forwarded);
  });
  return `http://127.0.0.1:${await listen(server)}`;
}

/** An address of our own that accepts connections and does with them what it is told. */
export async function impostor(handle: (socket: net.Socket) => void) {
  return `127.0.0.1:${await listen(net.createServer((socket) => handle(socket.on("error", () => {}))))}`;
}

/** An address that was ours a moment ago, and where nothing listens now. */
export async function vacated() {
  const server = net.createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}
