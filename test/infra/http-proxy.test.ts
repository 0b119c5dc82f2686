import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { eventsOf, fails, times } from "../../services/analytics/src/testing/moves.ts";
import { post } from "../gateway/agent.ts";
import { provide } from "../gateway/rig.ts";
import { started } from "../support/events.ts";
import { SILENT, startMemoryModel } from "../support/memory-model.ts";
import { services } from "../support/services.ts";
import { eventually, MODES, onbook, Stack } from "../support/stack.ts";

const portOf = (url) => Number(new URL(url).port);

async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

function joinTo(socket, port) {
  const onward = connect(port, "127.0.0.1");
  for (const [one, other] of [
    [socket, onward],
    [onward, socket],
  ])
    one.on("error", () => other.destroy()).pipe(other);
}

/** A proxy that wants a password, and goes on to loopback only. It notes the port and the path of each request. */
async function startProxy() {
  const seen: string[] = [];
  const isAllowed = ({ headers }) => headers["proxy-authorization"] === `Basic ${btoa("me:dummy")}`;
  const server = createServer((incoming, response) => {
    if (!isAllowed(incoming)) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(incoming.url);
    const { method, headers } = incoming;
    seen.push(`${port} ${pathname}`);
    const onward = request({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward).on("error", () => response.destroy());
  }).on("connect", (incoming, socket) => {
    if (!isAllowed(incoming)) return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    const port = incoming.url.split(":").at(-1);
    seen.push(`${port} CONNECT`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    joinTo(socket, Number(port));
  });
  return { url: `http://me:dummy@127.0.0.1:${await listen(server)}`, seen };
}

test("every outgoing call goes through the proxy, apart from those in NO_PROXY", async () => {
  const stack = Stack.forTest(MODES.at(-1));
  const [cert, key] = ["cert.pem", "key.pem"].map((file) => join(stack.data, file));
  const ask = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...ask.split(" "), "-out", cert, "-keyout", key], {
    env: { PATH: process.env.PATH },
    stdio: "ignore",
  });
  const withTls = async (url) => {
    const server = createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) }, (socket) =>
      joinTo(socket, portOf(url)),
    );
    return `https://localhost:${await listen(server)}`;
  };

  const saves = {
    ...SILENT,
    calls: [{ name: "memory_save_knowledge", arguments: { content: "Make fails." } }],
  };
  const [proxy, provider, exempt, model] = [
    await startProxy(),
    await provide(),
    await provide(),
    await startMemoryModel(() => saves),
  ];
  onTestFinished(() => model.close());
  const other = await provide(() => (response) => response.end("{}"));
  const [gemini, claude] = [await withTls(provider.url), await withTls(model.url)];
  const byLabel = [{ labels: { by: "claude" }, settings: { memoryModel: "anthropic:m", memoryUrl: claude } }];
  const env = {
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
    NO_PROXY: `127.0.0.0/8:${portOf(exempt.url)}`,
    NODE_EXTRA_CA_CERTS: cert,
  };
  const up = await stack.start(
    "up",
    [
      ...["--openai-upstream", provider.url, "--gemini-upstream", gemini, "--upstream", `own=${exempt.url}`],
      ...["--memory-model", "openai:m", "--memory-url", model.url, "--by-label", JSON.stringify(byLabel)],
      ...[
        "--arm",
        "retrieval",
        "--embeddings-url",
        other.url,
        "--alert-url",
        `${other.url}/hook`,
        "--wait",
        "never",
      ],
    ],
    env,
  );
  expect(up.stdout).toContain(`/u/own/ goes to ${exempt.url}`);

  const chat = { model: "m", stream: true, messages: [{ role: "user", content: "Hi" }] };
  const answers = [
    await post(`${stack.gatewayUrl}/v1/chat/completions`, chat),
    await post(`${stack.gatewayUrl}/u/own/v1/chat/completions`, chat),
    await post(`${stack.gatewayUrl}/v1beta/models/m:generateContent?key=dummy-in-query`, {
      contents: [{ parts: [{ text: "Hi" }] }],
    }),
  ];
  for (const answer of answers)
    expect([answer.status, await answer.text()]).toEqual([200, expect.stringContaining("ne.")]);
  const stuck = (run, labels) => [
    started(run, { labels }),
    ...eventsOf(run, ...times(3, fails("make", "Error: no rule"))),
  ];
  await stack.publish([...stuck("a", {}), ...stuck("b", { by: "claude" })]);
  expect((await onbook(["runs", "--url", stack.url], { env })).code).toBe(0);

  const expected = [
    `${portOf(provider.url)} /v1/chat/completions`,
    `${portOf(gemini)} CONNECT`,
    `${portOf(model.url)} /v1/chat/completions`,
    `${portOf(claude)} CONNECT`,
    `${portOf(other.url)} /v1/embeddings`,
    `${portOf(other.url)} /hook`,
    `${portOf(stack.url)} /api/runs`,
    ...(services ? [expect.stringMatching(`^${portOf(services.registry)} .*/subjects/`)] : []),
  ];
  await eventually(() => expect(proxy.seen).toEqual(expect.arrayContaining(expected)));
  expect(new Set(model.requests.map(({ api }) => api))).toEqual(new Set(["openai", "anthropic"]));
  expect([
    exempt.requests.length,
    proxy.seen.filter((line) => line.startsWith(`${portOf(exempt.url)} `)),
  ]).toEqual([1, []]);
  expect(up.stdout + up.stderr).not.toContain("dummy");
});
