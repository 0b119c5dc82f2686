import type { Usage } from "@onbook/schemas";
import { z } from "zod";
import { argumentsOf, contentText, type Fields } from "../api/json.ts";
import type { Output } from "./recording.ts";

/** A format in which one JSON object holds whole runs. */
export interface DocumentFormat {
  matches(document: Fields): boolean;
  read(document: Fields, output: Output): void;
}

/** A format in which a run is spread over many records, usually one a line. */
export interface RecordFormat {
  matches(record: Fields): boolean;
  /** Whether a record is its own when it follows one that matched, though it would not show the format alone. */
  continues?(record: Fields): boolean;
  open(output: Output): RecordReader;
}

export interface RecordReader {
  read(record: Fields): void;
  end(): void;
}

/** A field that only describes a run, such as a time or a cost. A strange value is no reason to refuse the steps. */
export function detail<T>(schema: z.ZodType<T>): z.ZodType<T | null> {
  return schema
    .nullable()
    .default(null)
    .catch(() => null);
}

export const name = detail(z.union([z.string(), z.number().transform(String)]));
export const flag = detail(z.boolean());
const numeric = z.union([z.number(), z.string().trim().min(1).transform(Number)]);
export const amount = detail(z.union([numeric, z.boolean().transform(Number)]).pipe(z.number()));
export const tokens = detail(numeric.pipe(z.int32().nonnegative()));

const LAST_YEAR = Date.UTC(9999, 0);

/** An ISO time or seconds since 1970, as milliseconds. One with no zone is read as UTC, so that ids travel. */
export const instant = detail(
  z
    .union([
      z.number().transform((seconds) => Math.round(seconds * 1000)),
      z.string().transform((text) => Date.parse(/^.{16}:\d\d(\.\d+)?$/.test(text) ? `${text}Z` : text)),
    ])
    .pipe(z.number().min(0).max(LAST_YEAR)),
);

/** A string, or a list of parts in which anything but text becomes a mark. */
export const content = z
  .union([z.string(), z.array(z.object({ type: z.string().nullish(), text: z.string().nullish() }))], {
    error: "expected text or a list of parts",
  })
  .nullish()
  .transform(contentText);

/** A tool call's arguments as text. */
export const callArguments = z.unknown().optional().transform(argumentsOf);

/** Usage from counts in which the prompt includes its cached part. */
export function usageOf(
  prompt: number | null | undefined,
  completion: number | null | undefined,
  read?: number | null,
  written?: number | null,
): Usage | null {
  if (typeof (prompt ?? completion) !== "number") return null;
  return {
    inputTokens: Math.max(0, (prompt ?? 0) - (read ?? 0) - (written ?? 0)),
    outputTokens: completion ?? 0,
    cacheReadTokens: read ?? 0,
    cacheWriteTokens: written ?? 0,
  };
}
