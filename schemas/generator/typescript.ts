import { type Named, type Schema, type Sources, standalone } from "./avro.ts";

const PRIMITIVES: Record<string, string> = {
  null: "null",
  boolean: "boolean",
  string: "string",
  bytes: "Uint8Array",
  int: "number",
  long: "number",
  double: "number",
};

function typeOf(node: Schema, nameOf: (name: string) => string): string {
  if (Array.isArray(node)) return node.map((branch) => typeOf(branch, nameOf)).join(" | ");
  if (typeof node === "string") return PRIMITIVES[node] ?? nameOf(node);
  if (node.type === "array") return `${typeOf(node.items, nameOf)}[]`;
  if (node.type === "map") return `Record<string, ${typeOf(node.values, nameOf)}>`;
  return node.type === "long" ? "number" : nameOf(node.name);
}

function declaration(schema: Named, isEvent: boolean): string {
  const doc = `/** ${schema.doc} */\n`;
  if (schema.type === "enum") {
    return `${doc}export type ${schema.name} = ${schema.symbols.map((s) => `"${s}"`).join(" | ")};`;
  }
  const nameOf = (name: string): string => (isEvent ? `shared.${name}` : name);
  const fields = schema.fields.map((f) => `  /** ${f.doc} */\n  ${f.name}: ${typeOf(f.type, nameOf)};\n`);
  const tag = isEvent ? `  type: "${schema.name}";\n` : "";
  return `${doc}export interface ${schema.name} {\n${tag}${fields.join("")}}`;
}

/** What a writer must supply. Fields with defaults are optional, so adding one breaks no caller. */
function draft(schema: Named, records: Set<string>): string {
  if (schema.type === "enum") return "";
  const nameOf = (name: string): string => (records.has(name) ? `Drafts["${name}"]` : `shared.${name}`);
  const fields = schema.fields.map(
    (f) => `    ${f.name}${"default" in f ? "?" : ""}: ${typeOf(f.type, nameOf)};\n`,
  );
  return `  ${schema.name}: {\n${fields.join("")}  };\n`;
}

/** The contents of `src/generated`, by file name. */
export function generate({ shared, events }: Sources): Record<string, string> {
  const header = "// Generated from schemas/avro by `pnpm generate`. Do not edit.\n";
  const records = new Set(shared.filter((s) => s.type === "record").map((s) => s.name));
  const schemas = events.map((event) => event.schema);
  const topics = [...new Set(events.map((event) => event.topic))].map((topic) => {
    const names = events.filter((event) => event.topic === topic).map((event) => event.schema.name);
    return `  "${topic}": ${names.join(" | ")};\n`;
  });
  const definitions = events.map(({ topic, schema }) => [
    schema.name,
    { topic, schema: standalone(schema, shared) },
  ]);
  return {
    "shared.ts": `${header}\n${shared.map((s) => declaration(s, false)).join("\n\n")}\n`,
    "events.ts": [
      `${header}import type * as shared from "./shared.ts";`,
      ...schemas.map((s) => declaration(s, true)),
      `/** The events of each topic. */\nexport interface TopicEvents {\n${topics.join("")}}\n`,
    ].join("\n\n"),
    "drafts.ts": `${header}import type * as shared from "./shared.ts";\n\nexport interface Drafts {\n${[...shared, ...schemas].map((s) => draft(s, records)).join("")}}\n`,
    "definitions.json": `${JSON.stringify(Object.fromEntries(definitions), null, 2)}\n`,
  };
}
