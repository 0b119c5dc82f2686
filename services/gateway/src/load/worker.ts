// The entry point of `gateway-worker.js`.
import { parentPort, workerData } from "node:worker_threads";
import { answerTo, type JobRequest } from "./job-message.ts";
import { createJobs } from "./jobs.ts";

const jobs = createJobs(workerData);
parentPort?.on("message", (request: JobRequest) => parentPort?.postMessage(answerTo(jobs, request)));
