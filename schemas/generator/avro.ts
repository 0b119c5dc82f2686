import { readdirSync, readFileSync } from "node:fs";

export interface Field {
  name: string;
  type: Schema;
  doc?: string;
  default?: unknown;
}
export type Named =
  | { type: "record"; name: string; doc?: string; fields: Field[] }
  | { type: "enum"; name: string; doc?: string; symbols: string[]; default?: string };
export type Schema =
  | string
  | Schema[]
  | Named
  | { type: "array"; items: Schema }
  | { type: "map"; values: Schema }
  | { type: "long"; logicalType: string };

/** The `.avsc` files: one folder a topic, and `shared` for the types that events refer to by name. */
export interface Sources {
  shared: Named[];
  events: { topic: string; schema: Named }[];
}

export function readSources(root: URL = new URL("../avro/", import.meta.url)): Sources {
  const read = (folder: string): Named[] =>
    readdirSync(new URL(folder, root))
      .sort()
      .map((file) => JSON.parse(readFileSync(new URL(`${folder}/${file}`, root), "utf8")));
  const topics = readdirSync(root).filter((folder) => folder !== "shared");
  return {
    shared: read("shared"),
    events: topics.sort().flatMap((topic) => read(topic).map((schema) => ({ topic, schema }))),
  };
}

/** The schema with each shared type written out at its first use, so that a registry needs no references. */
export function standalone(schema: Named, shared: Named[]): Schema {
  const unused = new Map(shared.map((named) => [named.name, named]));
  const expand = (node: Schema): Schema => {
    if (Array.isArray(node)) return node.map(expand);
    if (typeof node === "string") {
      const named = unused.get(node);
      unused.delete(node);
      return named ? expand(named) : node;
    }
    switch (node.type) {
      case "record":
        return { ...node, fields: node.fields.map((field) => ({ ...field, type: expand(field.type) })) };
      case "array":
        return { ...node, items: expand(node.items) };
      case "map":
        return { ...node, values: expand(node.values) };
      default:
        return node;
    }
  };
  return expand(schema);
}
