import type { Bank, Entry } from "@onbook/memory";

const indented = (text: string): string => text.replaceAll("\n", "\n    ");

function entryText({ id, content, basis, cites }: Entry): string {
  const steps = cites.length === 0 ? "" : `; step${cites.length === 1 ? "" : "s"} ${cites.join(", ")}`;
  return `  [${id}] ${indented(content)} (${basis}${steps})`;
}

export function bankText({ status, knowledge, procedural }: Bank): string {
  const section = (title: string, lines: string[]): string[] => [
    title,
    ...(lines.length > 0 ? lines : ["  (none)"]),
  ];
  return [
    ...section("Status (private)", status === "" ? [] : [`  ${indented(status)}`]),
    ...section("Knowledge", knowledge.map(entryText)),
    ...section("Procedures", procedural.map(entryText)),
  ].join("\n");
}
