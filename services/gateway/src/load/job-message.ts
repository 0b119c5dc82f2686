import { messageOf } from "@onbook/service";
import { HttpError } from "../http-error.ts";
import type { Jobs } from "./jobs.ts";

export interface JobRequest {
  name: keyof Jobs;
  args: unknown[];
}

/** An error of ours would lose its class and its status on the way between threads. */
export type JobAnswer =
  { result: unknown } | { error: unknown } | { status: HttpError["status"]; message: string };

export function answerTo(jobs: Jobs, { name, args }: JobRequest): JobAnswer {
  try {
    return { result: (jobs[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    return error instanceof HttpError ? { status: error.status, message: messageOf(error) } : { error };
  }
}

export function resultOf(answer: JobAnswer): unknown {
  if ("result" in answer) return answer.result;
  throw "status" in answer ? new HttpError(answer.status, answer.message) : answer.error;
}
