// A caller that is hard on a gateway, in a process of its own so that its work delays no timed call.
import assert from "node:assert/strict";
import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Pool } from "undici";
import { Author } from "./steps.ts";

const MB = 2 ** 20;
const FLOOD = { connections: 500, calls: 2000 };
const SLOW = { readers: 20, replyMb: 8, waitMs: 2000 };
const author = new Author("heavy");

interface Post {
  body: Buffer;
  path?: string;
  headers?: Record<string, string>;
  /** The status that it must get. */
  status?: number;
  /** How long it leaves the reply unread. */
  waitMs?: number;
}

function withResult(content: string): Buffer {
  const call = { id: `call_${author.id()}`, type: "function", function: { name: "bash", arguments: "{}" } };
  const messages = [
    { role: "user", content: author.task() },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content },
  ];
  return Buffer.from(JSON.stringify({ model: "bench", messages }));
}

const lines = (megabytes: number): string => author.text(MB / 4).repeat(4 * megabytes);
const many = (count: number, post: () => Post): Post[] => Array.from({ length: count }, post);
const objects = (count: number): string => `${"{},".repeat(count - 1)}{}`;

/** Each makes the requests of one round, which are sent at once. */
export const LOADS: Record<string, () => Post[]> = {
  "2,000 calls on 500 connections": () => many(FLOOD.calls, () => ({ body: withResult(author.text(5000)) })),
  "a tool result of 50 MB": () => [{ body: withResult(lines(50)) }],
  "1 MB of password=": () => [{ body: withResult("password=".repeat(1e6 / 9)) }],
  "20 unread replies of 8 MB": () =>
    many(SLOW.readers, () => ({
      body: withResult("Say much."),
      headers: { "x-reply-mb": `${SLOW.replyMb}` },
      waitMs: SLOW.waitMs,
    })),
  "a reply of 200 MB": () => [{ body: withResult("Say more."), headers: { "x-reply-mb": "200" } }],
  "a body of 65 MB": () => [{ body: Buffer.alloc(65 * MB, " "), status: 413 }],
  "1 GB in 1 MB of gzip": () => {
    const member = gzipSync(Buffer.alloc(16 * MB, " "));
    return [
      { body: Buffer.concat(Array(64).fill(member)), headers: { "content-encoding": "gzip" }, status: 413 },
    ];
  },
  "20 million JSON values": () => [{ body: Buffer.from(`{"messages":[${objects(20e6)}]}`) }],
  "a batch of a million spans": () => [
    {
      path: "/v1/traces",
      body: Buffer.from(`{"resourceSpans":[{"scopeSpans":[{"spans":[${objects(1e6)}]}]}]}`),
      status: 413,
    },
  ],
};

async function send(
  pool: Pool,
  { body, path = "/v1/chat/completions", headers, status = 200, waitMs }: Post,
): Promise<void> {
  const all = {
    "content-type": "application/json",
    authorization: "Bearer dummy-key-of-the-heavy-caller",
    ...headers,
  };
  const response = await pool.request({ method: "POST", path, headers: all, body });
  if (waitMs) await sleep(waitMs);
  let size = 0;
  for await (const piece of response.body) size += piece.length;
  assert.equal(response.statusCode, status);
  assert.ok(size >= Number(headers?.["x-reply-mb"] ?? 0) * MB, "the reply came whole");
}

/** Serves `/prepare?LOAD`, which makes a round's requests, and `/send`, which answers once they have been answered. */
export function heavyCaller(gateway: string): RequestListener {
  let posts: Post[] = [];
  return async (request, response) => {
    const [path, load = ""] = (request.url ?? "").split("?");
    if (path === "/prepare") posts = LOADS[decodeURIComponent(load)]();
    else {
      const pool = new Pool(gateway, { connections: FLOOD.connections });
      await Promise.all(posts.splice(0).map((post) => send(pool, post)));
      await pool.destroy();
    }
    response.end();
  };
}
