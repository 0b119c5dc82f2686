import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Log } from "@onbook/log";
import type { FailurePatterns } from "@onbook/memory/failure";
import { isUsableId, LIVE, MAX_ID_LENGTH } from "@onbook/schemas";
import { type Context, groupLabels, label } from "@onbook/service";
import { fromPathSegment } from "@onbook/service/path-segment";
import type { Database } from "@onbook/store";
import type { Secret } from "@onbook/transcripts";
import type { FastifyBaseLogger, FastifyInstance } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";

export type Api = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Rebuilds or verifies the tables, and resolves to the report. The embedded ones open only in this process. */
export type Rebuilder = (job: {
  verifyOnly: boolean;
  signal: AbortSignal;
  onProgress(done: number, total: number): void;
}) => Promise<object>;

/** What routes work with. */
export interface ConsoleContext extends Context {
  /** For a team's API. Its `log` and `database` then hold nothing of any other team. */
  team: string | null;
  log: Log;
  database: Database;
  rebuild: Rebuilder;
  /** Only when embedded. Resolves once the text of forgotten runs has left the data folder. */
  erase?: () => Promise<void>;
  /** Masked in every event that is published here. */
  secrets: Secret[];
  /** Applied to every step that is published here. */
  failurePatterns: FailurePatterns;
  /** Where a gateway runs in the same process, for an empty console to say where agents connect. */
  gatewayUrl?: string | undefined;
  /** Whether the newest edit of the config file was refused. */
  hasStaleTokens(): boolean;
}

declare module "fastify" {
  interface FastifyRequest {
    /** False for a read-only token. */
    mayAct: boolean;
    /** The name of the caller's token. */
    operator: string | null;
  }
  interface FastifyContextConfig {
    /** Marks a POST that changes nothing, so that a read-only token may use it. */
    readsOnly?: boolean;
    /** Marks a route that cannot work on one team alone, so that a team gets a plain 403. */
    fleetOnly?: boolean;
  }
}

/** Becomes `{"error": message}` with its status. */
export class ApiError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

export const id = z
  .string()
  .refine(isUsableId, `must be 1 to ${MAX_ID_LENGTH} characters, with no control character`);
export const idInPath = z.string().overwrite(fromPathSegment).pipe(id);
export const runParams = z.object({ id: idInPath });
export const generation = id.default(LIVE);
export const stepNumber = z.coerce
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);
export const pageSize = z.coerce.number().int().min(1).max(500).default(100);

/** `label=KEY=VALUE`, any number of times. Of several values for one key, any will do. */
export const labelQuery = z
  .union([label, z.array(label)], "must be KEY=VALUE")
  .default([])
  .transform((labels) => groupLabels([labels].flat()));

/** A place in a listing, which callers pass back without reading it. */
export function cursorOf<T extends z.ZodType>(place: T): z.ZodOptional<z.ZodPreprocess<T>> {
  return z
    .preprocess((text, context) => {
      try {
        return JSON.parse(Buffer.from(String(text), "base64url").toString());
      } catch {
        context.addIssue("must be the `next` of an earlier page");
        return z.NEVER;
      }
    }, place)
    .optional();
}

/** The cursor after a page, which was read with one row more than `limit`. That row is removed. */
export function nextAfter<Row>(rows: Row[], limit: number, placeOf: (row: Row) => unknown): string | null {
  if (rows.splice(limit).length === 0) return null;
  return Buffer.from(JSON.stringify(placeOf(rows.at(-1) as Row))).toString("base64url");
}

/** For the schema of a route that streams text instead of answering with one JSON value. */
export function streamOf(mediaType: string, description: string): object {
  return { produces: [mediaType], response: { 200: z.string().describe(description) } };
}
