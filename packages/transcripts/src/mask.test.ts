import { expect, test } from "vitest";
import { mask } from "./mask.ts";
import { secretsOf } from "./mask-settings.ts";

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

test.each([
  ["Cookie: sid=abc123; theme=dark", "Cookie: sid=[masked]; theme=[masked]"],
  ['Cookie: a="b c"; d=e\nHost: x', "Cookie: a=[masked]; d=[masked]\nHost: x"],
  ["< set-cookie: sid=ab==; Path=/; HttpOnly\r\n", "< set-cookie: sid=[masked]; Path=/; HttpOnly\r\n"],
  [
    '{"Set-Cookie": ["sid=abc; Max-Age=5"], "a": "b=c"}',
    '{"Set-Cookie": ["sid=[masked]; Max-Age=5"], "a": "b=c"}',
  ],
  ['{"out":"Cookie: sid=abc\\nAge=3"}', '{"out":"Cookie: sid=[masked]\\nAge=3"}'],
  ["[('cookie', 'sid=abc')]", "[('cookie', 'sid=[masked]')]"],
  ["curl -b 'sid=abc' -u ann:hunter x", "curl -b 'sid=[masked]' -u ann:[masked] x"],
  [".a.com\tTRUE\t/\tFALSE\t0\tsid\tabc", ".a.com\tTRUE\t/\tFALSE\t0\tsid\t[masked]"],
  ["<Cookie sid=abc for a.com/>", "<Cookie sid=[masked] for a.com/>"],
  ['{"name":"sid","value":"abc","domain":"a"}', '{"name":"sid","value":"[masked]","domain":"a"}'],
  ['{"name": "Cookie", "value": "a=b"}', '{"name": "Cookie", "value": "[masked]"}'],
  ["Proxy-Authorization: Negotiate YIIabc==", "Proxy-Authorization: Negotiate [masked]"],
  ['Authorization: Digest username="a", response="6629"\nok', "Authorization: Digest [masked]\nok"],
  [
    "Authorization: AWS4-HMAC-SHA256 Credential=A/b, Signature=fe5f",
    "Authorization: AWS4-HMAC-SHA256 [masked]",
  ],
  ["Authorization: 9f8e7d6c5b", "Authorization: [masked]"],
  ["X-Api-Key: abcdefghijklmnopq", "X-Api-Key: [masked]"],
  ["X-Hub-Signature-256: sha256=ab12cd", "X-Hub-Signature-256: [masked]"],
  ["Ocp-Apim-Subscription-Key: 12ab34cd", "Ocp-Apim-Subscription-Key: [masked]"],
  ["/a?sv=1&sig=ab%2Fcd12&x=1", "/a?sv=1&sig=[masked]&x=1"],
  ["/cb?code=SplxlOBeZQQYbYS6WxSbIA&state=x", "/cb?code=[masked]&state=x"],
  ["/a;jsessionid=1A530637", "/a;jsessionid=[masked]"],
])("masks the credential in %s", (text, masked) => {
  expect(mask(text)).toBe(masked);
  expect(mask(masked)).toBe(masked);
});

test.each([
  "cookie: string",
  "authorization: required",
  "git checkout -b fix/a",
  "docker run -u 1000:1000 app",
  "/list?key=name&code=404",
  "Cookie: sid=$SID",
  "token=read(path)",
])("leaves %s alone, which is no credential", (text) => expect(mask(text)).toBe(text));

const personal = (maskKey = "k".repeat(16)) =>
  secretsOf({ mask: [], maskPersonal: ["email", "phone", "card"], maskKey });

test.each([
  ["email", "Ann.Lee@example.com", "ann.lee%40example.com"],
  ["phone", "+1 415 555 0132", "(415) 555-0132"],
  ["phone", "+442079460958", "020 7946 0958"],
  ["card", "4242 4242 4242 4242", "4242424242424242"],
])("a value of %s has one mark within a run, however it is spelled (%s)", (kind, value, respelled) => {
  const mark = mask(value, personal(), "run");
  expect(mark).toMatch(new RegExp(`^\\[${kind}:[\\da-f]{10}\\]$`));
  expect(mask(`{"a":"to\\n${respelled}."}`, personal(), "run")).toBe(`{"a":"to\\n${mark}."}`);
  expect(mask(mark, personal(), "run")).toBe(mark);
  expect(mask(value, personal(), "other run")).not.toBe(mark);
  expect(mask(value, personal("another key, as long"), "run")).not.toBe(mark);
  expect(mask(value)).toBe(value);
});

test.each([
  "4242424242424241",
  "1767225600000",
  "2026-03-01 12:00:00",
  "10.100.200.1",
  "react@18.2.0",
  "+12 -3",
])("%s is no personal data", (text) => expect(mask(text, personal(), "run")).toBe(text));

test("a user's pattern runs in linear time, and masks no empty match", () => {
  const secrets = secretsOf({ mask: ["(a+)+$|ACME-\\d+|z*"], maskPersonal: [] });
  expect(mask(`${"a".repeat(60)}! ACME-12`, secrets)).toBe(`${"a".repeat(60)}! [masked]`);
  expect(mask("id 12", secretsOf({ mask: ["(?<=id )\\d+"], maskPersonal: [] }))).toBe("id [masked]");
});

test.each([
  "password=",
  "Cookie: a=",
  'cookie: a="',
  "curl ",
  "x-",
  "&sig=",
  'value:"',
  "a@",
  "a.",
  "+1 ",
  "4",
])("gets through a megabyte of %s with every mask on", (unit) =>
  expect(mask(`${unit.repeat(2 ** 20 / unit.length)}\n!`, personal(), "run")).toMatch(/!$/),
);
