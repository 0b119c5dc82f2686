/** A string that holds JSON is read as JSON again, this many levels deep. */
const MOST_LEVELS = 3;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const OPENS_AS_JSON = /^\s*[[{"]/;
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

interface Token {
  /** As JSON writes it. */
  json: string;
  /** Set for a string, to what it holds. */
  value?: string;
}

/**
 * The texts in which a lesson's `arguments` pattern is looked for. They are the same however the JSON is spelled:
 * - the arguments as JSON, with escapes and numbers in their plain form, once with no spaces and once with one after
 *   each `:` and `,`;
 * - each string in them that is not a key, and each list of strings joined by spaces, as a command's words are;
 * - each of these strings with its continued lines joined, and every run of white space made one space.
 * Arguments that are not JSON count as one string. JSON that breaks off, or repeats a key, is read as far as it goes.
 */
export function argumentTexts(given: string): string[] {
  const texts = new Set<string>();
  const addString = (text: string, level: number): void => {
    if (texts.has(text) && level > 0) return;
    if (level < MOST_LEVELS && OPENS_AS_JSON.test(text)) addJson(tokensOf(text), level + 1);
    if (level > 0 || !isJson(text)) texts.add(text).add(respaced(text));
  };
  const addJson = (tokens: Token[], level: number): void => {
    for (const text of stringsIn(tokens)) addString(text, level);
    texts.add(tokens.map(({ json }) => json).join(""));
    texts.add(tokens.map(({ json }) => (json === ":" || json === "," ? `${json} ` : json)).join(""));
  };
  addString(given, 0);
  return [...texts];
}

function isJson(text: string): boolean {
  try {
    return OPENS_AS_JSON.test(text) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

function respaced(text: string): string {
  return text
    .replace(/\\\r?\n/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

function* stringsIn(tokens: Token[]): Generator<string> {
  let words: string[] | null = null;
  for (const [index, { json, value }] of tokens.entries()) {
    if (value !== undefined) {
      if (tokens[index + 1]?.json !== ":") yield value;
      words?.push(value);
    } else if (json !== ",") {
      if (json === "]" && words && words.length > 1) yield words.join(" ");
      words = json === "[" ? [] : null;
    }
  }
}

/** `JSON.parse` would drop the first of two equal keys, which some parsers keep, and refuse what others repair. */
function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  const next = /[[\]{}:,"]|[^\s[\]{}:,"]+/g;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (found[0] !== '"') {
      tokens.push({ json: plainNumber(found[0]) });
      continue;
    }
    let end = next.lastIndex;
    while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
    const value = unescaped(text.slice(next.lastIndex, end));
    tokens.push({ json: JSON.stringify(value), value });
    next.lastIndex = end + 1;
  }
  return tokens;
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

/** `1e3` and `1000.0` become `1000`. A long integer stays as it is, since a double would change its digits. */
function plainNumber(word: string): string {
  return NUMBER.test(word) && /[.e]/i.test(word) && Number.isFinite(Number(word)) ? `${Number(word)}` : word;
}
