import { readFileSync } from "node:fs";

const PAGES = ["clients", "frameworks", "mcp"].map(
  (name) => new URL(`../../docs/${name}.md`, import.meta.url),
);
export const DEFAULT_URL = "http://127.0.0.1:4780";

/** The first code block under a heading of the manual, so that what is tested is what users paste. */
export function recipe(heading: string) {
  const sections = PAGES.flatMap((page) => readFileSync(page, "utf8").split(/^## /m));
  const code = /```\w+\n(.*?)```/s.exec(sections.find((it) => it.startsWith(`${heading}\n`)) ?? "")?.[1];
  if (!code?.includes(DEFAULT_URL)) throw new Error(`The docs have no recipe under "${heading}".`);
  return code;
}
