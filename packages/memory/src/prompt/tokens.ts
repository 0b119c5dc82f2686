/** Hundredths of a token for each ASCII character. Digits and punctuation often take a token each. */
const WEIGHTS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z ]/.test(character)) return 26;
  return /[A-Z]/.test(character) ? 60 : 100;
});
const BEYOND_ASCII = 200;

/** The tokens of a text without its model's tokenizer. It errs high, since prompts are fitted by it. */
export function tokensIn(text: string): number {
  let hundredths = 0;
  for (let index = 0; index < text.length; index += 1) {
    hundredths += WEIGHTS[text.charCodeAt(index)] ?? BEYOND_ASCII;
  }
  return Math.ceil(hundredths / 100);
}
