import { type MessagePort, parentPort } from "node:worker_threads";
import { expose } from "comlink";
import { createEngine } from "./pglite-engine.ts";
import { threadEndpoint } from "./thread-endpoint.ts";

expose(createEngine(), threadEndpoint(parentPort as MessagePort));
