import { readFileSync } from "node:fs";
import { type Flag, flags, messageOf, OnbookError, oneLine } from "@onbook/service";
import { Option } from "commander";
import { parseTree } from "jsonc-parser";
import { z } from "zod";

type Values = Record<string, unknown>;

export interface Sources {
  flags: Values;
  env: Record<string, string | undefined>;
  config: { path: string; values: Values } | undefined;
}

const words = (key: string, separator: string): string => key.replace(/[A-Z]/g, `${separator}$&`);
const flagOf = (key: string): string => `--${words(key, "-").toLowerCase()}`;
const variableOf = (key: string): string => `ONBOOK_${words(key, "_").toUpperCase()}`;

function declared(settings: z.ZodObject): [key: string, schema: z.ZodType, flag: Flag][] {
  return Object.entries<z.ZodType>(settings.shape).map(([key, schema]) => {
    const flag = flags.get(schema);
    if (!flag) throw new Error(`${key} is not declared with setting().`);
    return [key, schema, flag];
  });
}

export function optionsOf(settings: z.ZodObject): Option[] {
  return declared(settings).map(([key, schema, { help, value, repeat }]) => {
    const preset = schema instanceof z.ZodPrefault ? schema.def.defaultValue : undefined;
    const notes = [repeat && "repeatable", value && String(preset ?? "") && `default: ${preset}`].filter(
      Boolean,
    );
    const option = new Option(
      value ? `${flagOf(key)} <${value}>` : flagOf(key),
      notes.length > 0 ? `${help} (${notes.join("; ")})` : help,
    );
    if (repeat) return option.argParser((given, earlier: string[] = []) => [...earlier, given]);
    if (!value) return option;
    return option.argParser((given, earlier: string | undefined) => {
      if (earlier === undefined) return given;
      throw new OnbookError(
        `${flagOf(key)} is given twice, and takes one value. Keep the one that you mean.`,
      );
    });
  });
}

/** A flag beats a variable, which beats the config file. An error names the one that was used. */
export function resolve<Settings extends z.ZodObject>(
  settings: Settings,
  sources: Sources,
): z.output<Settings> {
  const values: Values = {};
  const places = new Map<PropertyKey, string>();
  for (const [key, , { repeat }] of declared(settings)) {
    const candidates: [string, unknown][] = [
      [flagOf(key), sources.flags[key]],
      [variableOf(key), sources.env[variableOf(key)] || undefined],
      [`${sources.config?.path}: "${key}"`, sources.config?.values[key] ?? undefined],
    ];
    const [place, value] = candidates.find(([, given]) => given !== undefined) ?? [flagOf(key)];
    places.set(key, place);
    values[key] = repeat && typeof value === "string" ? listIn(value) : value;
  }

  const parsed = settings.safeParse(values);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
  const [key = "", ...inner] = path;
  const within = inner.some((part) => typeof part === "string") ? ` at ${z.core.toDotPath(inner)}` : "";
  const complaint = values[key as string] === undefined ? "is required" : message;
  const joint = /^(?:must|is) /.test(complaint) ? " " : ": ";
  throw new OnbookError(`${places.get(key)}${within}${joint}${complaint}.`);
}

/** A variable holds one value, or several as a JSON array of strings. */
function listIn(text: string): unknown[] {
  try {
    return z.array(z.string()).parse(JSON.parse(text));
  } catch {
    return [text];
  }
}

/** One file serves every command, so a key is refused only if none of them knows it. */
export function readConfig(path: string, known: ReadonlySet<string>): Sources["config"] {
  let text: string;
  let json: unknown;
  try {
    text = new TextDecoder().decode(readFileSync(path));
    json = JSON.parse(text);
  } catch (error) {
    throw new OnbookError(
      `${path}: cannot be read as a JSON config file (${oneLine(messageOf(error), 200)}).`,
    );
  }
  const values = z.record(z.string(), z.unknown()).safeParse(json).data;
  if (!values) throw new OnbookError(`${path}: must hold a JSON object, such as {"memoryModel": "rules"}.`);
  // JSON.parse keeps the last of two equal keys in silence.
  const keys = (parseTree(text)?.children ?? []).map((property): string => property.children?.[0]?.value);
  const twice = keys.find((key, index) => keys.indexOf(key) !== index);
  if (twice !== undefined)
    throw new OnbookError(`${path}: "${twice}" is given twice. Keep the one that you mean.`);
  const unknown = keys.find((key) => !known.has(key));
  if (unknown === undefined) return { path, values };
  throw new OnbookError(
    `${path}: "${unknown}" is not a setting. Keys are flags in camel case, such as memoryModel.`,
  );
}
