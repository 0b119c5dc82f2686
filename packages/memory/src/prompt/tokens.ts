/** Hundredths of a token for each ASCII character. Digits and punctuation often take a token each. */
const WEIGHTS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z ]/.test(character)) return 26;
  return /[A-Z]/.test(character) ? 60 : 100;
});
const BEYOND_ASCII = 200;
/** A prompt's texts are joined from many pieces, and such a string is slow to read a character at a time. */
const CHUNK = Buffer.alloc(2 ** 16);
const CODES = new Uint16Array(CHUNK.buffer, CHUNK.byteOffset, CHUNK.length / 2);

/** The tokens of a text without its model's tokenizer. It errs high, since prompts are fitted by it. */
export function tokensIn(text: string): number {
  let hundredths = 0;
  for (let start = 0; start < text.length; start += CODES.length) {
    const count = CHUNK.write(text.slice(start, start + CODES.length), "utf16le") / 2;
    for (let index = 0; index < count; index += 1) {
      const code = CODES[index] as number;
      hundredths += code < 128 ? (WEIGHTS[code] as number) : BEYOND_ASCII;
    }
  }
  return Math.ceil(hundredths / 100);
}
