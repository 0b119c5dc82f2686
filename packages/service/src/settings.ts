import ms from "ms";
import { z } from "zod";

/**
 * A service declares its settings as one zod object. The command line turns each key `fooBar` into the flag
 * `--foo-bar`, the variable `ONBOOK_FOO_BAR` and the config key `fooBar`. Flags and variables arrive as strings.
 */
export interface Flag {
  help: string;
  /** The placeholder in `--help`, such as URL. A flag without one is a switch. */
  value?: string;
  /** Whether it may be given several times, and so arrives as an array. */
  repeat?: boolean;
}

export const flags = z.registry<Flag>();

/** Declares a setting. Give defaults with `.prefault()`, as a user would type them, so that `--help` shows them. */
export function setting<T extends z.ZodType>(schema: T, flag: Flag): T {
  const own = schema.clone();
  flags.add(own, flag);
  return own;
}

const numeric = z.union([z.number(), z.string().trim().min(1).transform(Number)], "must be a number");

export function wholeNumber(
  min: number,
  max: number = Number.MAX_SAFE_INTEGER,
): z.ZodType<number, string | number> {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return numeric.refine(
    (n) => Number.isInteger(n) && n >= min && n <= max,
    `must be a whole number ${range}`,
  );
}

export const amount = numeric.refine((n) => Number.isFinite(n) && n >= 0, "must be a number of at least 0");
export const port = wholeNumber(0, 65535);
export const toggle = z.union([z.boolean(), z.stringbool()], "must be true or false");
export const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" });

/** Milliseconds, from text such as `30s`. A bare number is refused, because its unit would be a guess. */
export const duration = z
  .string("must be a duration such as 500ms, 30s, 10m or 7d")
  .regex(/^\d{1,9}(\.\d+)?(ms|s|m|h|d)$/, "must be a duration such as 500ms, 30s, 10m or 7d")
  .transform((text) => ms(text as ms.StringValue));

/** A duration that a timer can hold: Node fires longer ones at once. */
export const timeout = duration.refine((length) => length <= ms("24d"), "must be at most 24d");

export const label = z.string().regex(/^[^=]+=.*$/, "must be KEY=VALUE");

/** Spaces around the key and the value are dropped, as a gateway drops them. */
export function splitLabel(text: string): [key: string, value: string] {
  const equals = text.indexOf("=");
  return [text.slice(0, equals).trim(), text.slice(equals + 1).trim()];
}

/** The values given for each key, as a filter of runs takes them: a run must have one value of every key. */
export function groupLabels(labels: readonly string[]): Record<string, string[]> {
  const values = new Map<string, string[]>();
  for (const [key, value] of labels.map(splitLabel)) values.set(key, [...(values.get(key) ?? []), value]);
  return Object.fromEntries(values);
}
