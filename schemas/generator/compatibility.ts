import { readdirSync, readFileSync } from "node:fs";
import avro from "avsc";
import type { Field } from "./avro.ts";

/** Each event's topic and self-contained schema, as in `generated/definitions.json`. */
export type Definitions = Record<string, { topic: string; schema: object }>;

/** The definitions of every release, by version. */
export function readReleased(
  folder: URL = new URL("../released/", import.meta.url),
): Record<string, Definitions> {
  return Object.fromEntries(
    readdirSync(folder).map((file) => [
      file.replace(/\.json$/, ""),
      JSON.parse(readFileSync(new URL(file, folder), "utf8")),
    ]),
  );
}

/** Every way in which the current schemas break the events or the readers of a release. */
export function breaksIn(current: Definitions, released: Record<string, Definitions>): string[] {
  return Object.entries(released).flatMap(([version, definitions]) =>
    Object.entries(definitions).flatMap(([type, old]) => {
      const now = current[type];
      if (!now) return [`${type} was in ${version} and is gone`];
      if (now.topic !== old.topic) return [`${type} has moved from ${old.topic}, where ${version} has it`];
      const kept = namesIn(now.schema);
      return [
        // Avro lets a field with a default go, and would then read every older event without it.
        ...namesIn(old.schema).flatMap((name) =>
          kept.includes(name) ? [] : [`${name} was in ${version} and is gone`],
        ),
        ...unreadable(old.schema, now.schema).map(
          (why) => `${type} cannot read events of ${version}: ${why}`,
        ),
        ...unreadable(now.schema, old.schema).map((why) => `${type} breaks readers of ${version}: ${why}`),
      ];
    }),
  );
}

function unreadable(writer: object, reader: object): string[] {
  try {
    avro.Type.forSchema(reader as avro.Schema).createResolver(avro.Type.forSchema(writer as avro.Schema));
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}

/** Every field and enum symbol, however deep, as `Type.name`. */
function namesIn(node: unknown): string[] {
  if (typeof node !== "object" || node === null) return [];
  const { name, fields = [], symbols = [] } = node as { name?: string; fields?: Field[]; symbols?: string[] };
  const own = [...fields.map((field) => field.name), ...symbols].map((member) => `${name}.${member}`);
  return [...own, ...Object.values(node).flatMap(namesIn)];
}
