import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const sources = readdirSync(root, { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /(?<!\.test)\.ts$/.test(path));

/** The ways in which a file could tell one API from another. */
function faults(file, text) {
  if (file.startsWith("adapters/")) return [];
  const imports = [...text.matchAll(/from "(\.[^"]+)"/g)].map(([, path]) =>
    posix.join(posix.dirname(file), path),
  );
  const fromTranscripts = /import [^;]*from "@onbook\/transcripts"/.exec(text)?.[0] ?? "";
  return [
    ...imports.filter((path) => /^adapters\/[^/]+\//.test(path) && !file.startsWith("route/")),
    ...(fromTranscripts.match(/\b(?:anthropic|chat|responses|gemini|converse|bedrock)\w*/g) ?? []),
    ...(text.match(
      /(?:adapter|provider)\??\.(?:name|historyField) [!=]==|switch \(\S*(?:adapter|provider)/g,
    ) ?? []),
  ].map((fault) => `${file}: ${fault}`);
}

test("only the routing table imports an adapter, and no stage asks which one it has", () => {
  expect(sources).toContain("relay/relay.ts");
  expect(sources.flatMap((file) => faults(file, readFileSync(join(root, file), "utf8")))).toEqual([]);
});

test.each([
  'import { chat } from "../adapters/chat/index.ts";',
  'import { hashOf, anthropicMessages } from "@onbook/transcripts";',
  'if (call.adapter.name === "chat") return;',
])("a stage may not say %s", (text) => expect(faults("relay/a.ts", text)).toHaveLength(1));
