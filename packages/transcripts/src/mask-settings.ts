import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OnbookError, pattern, replacer, setting } from "@onbook/service";
import { z } from "zod";
import type { Secret } from "./mask.ts";
import { MASK } from "./mask-http.ts";
import { maskPersonal, PERSONAL_KINDS } from "./mask-personal.ts";

const isLinear = (source: string): boolean => pattern.safeParse(source).success;

/** Release 0.1.0 took JavaScript's syntax, so a pattern that RE2 refuses, as for look-around, still runs as that. */
const maskPattern = z
  .string()
  .min(1)
  .refine((source) => {
    try {
      return Boolean(new RegExp(source));
    } catch {
      return isLinear(source);
    }
  }, "must be a regular expression");

export const maskSettings = z.object({
  mask: setting(z.array(maskPattern).prefault([]), {
    value: "REGEX",
    repeat: true,
    help: "more text to mask in steps, beside keys, tokens, passwords and cookies",
  }),
  maskPersonal: setting(z.array(z.enum(PERSONAL_KINDS)).prefault([]), {
    value: "KIND",
    repeat: true,
    help: "also mask email, phone or card; equal values get equal marks within a run",
  }),
  maskKey: setting(z.string().min(16, "must be at least 16 characters").optional(), {
    value: "SECRET",
    help: "the key of those marks, the same for every gateway and console; kept in --data if not given",
  }),
});
export type MaskSettings = z.output<typeof maskSettings> & { data?: string };

/** What the settings add to the masks that are always on. */
export function secretsOf({ mask, maskPersonal: kinds, maskKey, data }: MaskSettings): Secret[] {
  const patterns = mask.map((source) =>
    isLinear(source) ? replacer(source, MASK) : new RegExp(source, "g"),
  );
  if (kinds.length === 0) return patterns;
  const key = maskKey ?? storedKey(data);
  return [...patterns, { personal: (text, runId) => maskPersonal(text, kinds, key, runId) }];
}

function storedKey(data: string | undefined): string {
  if (data === undefined)
    throw new OnbookError("--mask-personal needs --mask-key, the same as the gateways'.");
  const file = join(data, "mask.key");
  mkdirSync(data, { recursive: true, mode: 0o700 });
  if (!existsSync(file)) writeFileSync(file, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
  return readFileSync(file, "utf8");
}
