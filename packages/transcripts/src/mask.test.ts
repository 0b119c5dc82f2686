import { expect, test } from "vitest";
import { mask } from "./mask.ts";

const tail = "a1B2".repeat(9);

test.each([
  ...["sk-ant-api03-", "sk-proj-", "sk-", "sk_live_", "ghp_", "github_pat_", "hf_", "glpat-", "xoxb-"].map(
    (head) => [`key ${head}${tail}.`, "key [masked]."],
  ),
  [`AKIA${"A1".repeat(8)}`, "[masked]"],
  [`eyJ${tail}.eyJ${tail}.${tail}`, "[masked]"],
  [`{"text":"a\\nsk-${tail}"}`, '{"text":"a\\n[masked]"}'],
  [`-----BEGIN RSA PRIVATE KEY-----\n${tail}\n-----END RSA PRIVATE KEY-----\nok`, "[masked]\nok"],
  ["postgres://app:s3cret@db/app", "postgres://app:[masked]@db/app"],
  ["curl -H 'Authorization: Bearer abc.def'", "curl -H 'Authorization: Bearer [masked]'"],
  ["export DB_PASSWORD=hunter && run", "export DB_PASSWORD=[masked] && run"],
  ["AWS_SECRET_ACCESS_KEY=abc/def+gh", "AWS_SECRET_ACCESS_KEY=[masked]"],
  ['{"api_key": "open sesame"}', '{"api_key": "[masked]"}'],
  ['{"command":"login password=\\"open sesame\\""}', '{"command":"login password=\\"[masked]\\""}'],
  ["password: hunter2", "password: [masked]"],
  ["mysql --password hunter", "mysql --password [masked]"],
])("masks %s", (text, masked) => {
  expect(mask(text)).toBe(masked);
  expect(mask(masked)).toBe(masked);
});

test.each([
  "password: string",
  "token = next()",
  "PASSWORD=$PASSWORD",
  "max_tokens=1000",
  "if token == other:",
  "task-management-dashboard-2024-final",
  "sk-learn-is-a-library-for-python",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
  "http://localhost:8080/@scope",
])("leaves %s alone", (text) => expect(mask(text)).toBe(text));

test("masks a user's patterns and known secrets, but no empty match", () => {
  expect(mask("ACME-12 and a.b, not axb", [/ACME-\d+|z*/g, "a.b"])).toBe("[masked] and [masked], not axb");
});

// Rescanning would take minutes on these, and so fail the test's timeout.
test.each([
  "a",
  "sk-",
  "eyJaaaaaaaa-",
  "token=",
  "password: ",
  "://a:",
  "-----BEGIN PRIVATE KEY-----",
  "data:a;base64,",
])("gets through a megabyte of %s", (unit) =>
  expect(mask(`${unit.repeat(2 ** 20 / unit.length)} !`)).toMatch(/!$/),
);

const IMAGE = Buffer.from(Array.from({ length: 30_000 }, (_, index) => (index * 37) % 251)).toString(
  "base64",
);

test.each([
  (data) => JSON.stringify({ type: "image", mimeType: "image/png", data }),
  (data) => JSON.stringify(JSON.stringify({ content: [{ blob: data }] })),
  (data) => `ImageContent(data='${data}', mimeType='image/png')`,
  (data) => JSON.stringify({ b64_json: data.replace(/.{76}/g, "$&\n") }).replaceAll("/", "\\/"),
])("a file as base64 in a string leaves a mark (%#)", (wrap) => {
  expect(mask(wrap(IMAGE)).replace(/\[… \d+ characters cut …\]/, "")).toBe(wrap(""));
});

test.each(["ACGT".repeat(500), "0a1b".repeat(500), "Name1\n".repeat(500)])(
  "other long strings stay (%#)",
  (text) => {
    expect(mask(JSON.stringify({ text }))).toBe(JSON.stringify({ text }));
  },
);
