import type { MessagePort, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import adapter from "comlink/dist/umd/node-adapter.js";

/** Comlink's adapter is CommonJS that exports a function, though its types describe an ES module. */
export const threadEndpoint = adapter as unknown as (port: MessagePort | Worker) => Endpoint;
