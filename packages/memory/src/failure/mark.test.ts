import { describe, expect, test } from "vitest";
import { failureOf } from "../steps/failure.ts";
import { attemptsOf } from "../steps/turn.ts";
import type { ReportedPart } from "./detect.ts";
import { failurePatterns, markFailures } from "./mark.ts";
import { exitCodeIn } from "./structure.ts";

type Case = [call: string, text: string, flag?: ReportedPart["flag"]];

/** Stores a result, and reads it back as the coach and analytics do. A call that starts with `$ ` is a shell's. */
function judge([call, text, flag]: Case, patterns = {}) {
  const [name, given] = call.startsWith("$ ") ? ["bash", { command: call.slice(2) }] : [call, { a: 1, b: 2 }];
  const after = {
    text: "",
    reasoning: null,
    toolCalls: [{ id: "c", name, arguments: JSON.stringify(given) }],
  };
  const part = {
    speaker: "tool",
    text,
    toolCallId: "c",
    failed: false,
    exitCode: exitCodeIn(text),
    flag,
  } as const;
  const byPattern = failurePatterns({ failurePattern: [], successPattern: [], ...patterns });
  const observation = markFailures([part], after, byPattern);
  const [failure = null] = attemptsOf({
    step: { number: 2, observation, compaction: false, action: null },
    after,
  }).map(failureOf);
  expect(observation[0]).not.toHaveProperty("flag");
  expect(observation[0]?.failed).toBe(failure !== null);
  return failure;
}

describe("a failure, and the reason that is quoted", () => {
  test.each<[...Case, string]>([
    ["pay", '{"isError":true,"content":[{"type":"text","text":"no funds"}]}', undefined, "no funds"],
    ["pay", '{\n  "ok": false,\n  "error": "no funds"\n}', "ok", "no funds"],
    ["pay", '{"success":false}', undefined, '{"success":false}'],
    ["pay", '{"status":"error","error_message":"no funds"}', undefined, "no funds"],
    ["pay", "{'status': 'error', 'retry': False, 'message': 'no funds'}", undefined, "no funds"],
    ["pay", '{"statusCode":429,"body":"slow down"}', undefined, "status 429: slow down"],
    ["pay", '{"error":{"code":401,"message":"Failed"}}', undefined, "status 401: Failed"],
    ["query", '{"data":null,"errors":[{"message":"no field"}]}', undefined, "no field"],
    ["pay", "403 Forbidden", "ok", "403 Forbidden"],
    ["pay", "404 Client Error: Not Found for url", undefined, "404 Client Error: Not Found for url"],
    ["$ curl -i host", "HTTP/2 503\r\nserver: x\r\n\r\nbusy", "ok", "HTTP/2 503"],
    ["read_file", '{"error":"no such file"}', undefined, "no such file"],
  ])("by structure: %s gives %j", (call, text, flag, reason) => {
    expect(judge([call, text, flag])?.error).toBe(reason);
  });

  test.each([
    ["An error occurred while running the tool.", "An error occurred"],
    ["Tool 'pay' failed after 3 attempts with KeyError: 'id'. Please try again.", "KeyError: 'id'"],
    [
      "Error executing tool 'pay' with kwargs {} with error:\n no funds\n Please fix the error and try again.",
      "no funds",
    ],
    ["no funds\n\nFix the errors and try again.", "no funds"],
    [
      "Call id: call_2\nError:\nno funds\nNow let's retry: take care not to repeat previous errors!\n",
      "no funds",
    ],
    ["I encountered an error while trying to use the tool. This was the error: no funds.", "no funds"],
    ["apply_patch verification failed: Failed to find expected lines in a.txt:\nred", "in a.txt"],
    ["1 validation error for payargs\namount\n  Field required", "validation error"],
  ])("by a framework's phrase, even with the flag cleared: %j", (text, reason) => {
    expect(judge(["pay", text, "ok"])?.error).toContain(reason);
  });

  test.each<Case>([
    ["pay", "Error: no funds"],
    ["pay", "Error connecting to the bank"],
    ["pay", "ValueError: no funds"],
    ["pay", "[Errno 111] Connection refused"],
    ["pay", "Failed to reach the bank"],
    ["edit", "patch check failed: no such hunk\nred"],
    ["read_file", "Error: no such file"],
    ["$ make", "cc a.c\nmake: *** [all] Error 1"],
    ["$ make", "Exit code 2\nno target", "ok"],
    ["$ cat notes", "cat: notes: No such file or directory"],
    ["$ pytest | tail -1", "1 failed in 0.2s", "ok"],
    ["$ python a.py", "<returncode>0</returncode>\nTraceback (most recent call last):\nKeyError: 1"],
  ])("by its words: %s gives %j", (...given) => {
    expect(judge(given)).not.toBeNull();
  });
});

test.each<Case>([
  ["$ tail -2 old.log", "ERROR: disk was full\nrecovered", "ok"],
  ["$ tail -2 old.log", "ERROR: disk was full\nrecovered"],
  ["$ ./report.sh", "ERROR: disk was full\nrecovered", "ok"],
  ["$ cd logs && grep -E 'Error|FAIL' ci.log | head", "KeyError: 'id'\nFAILED test_a"],
  ["$ cat reply.json", '{"status":"error"}'],
  ["read", "Error handling\nEvery call returns a result.", "ok"],
  ["fetch_page", "Error handling\nEvery call returns a result."],
  ["read", "Error: is how such a line starts\nand this is the next"],
  ["Read", '{"ok":false}', "ok"],
  ["Read", "Exit code 2 means misuse.", "ok"],
  ["pay", '{"ok":true,"error":null}'],
  ["pay", '{"error":"","errors":[],"status":200}'],
  ["get_job", '{"job_id":7,"status":"failed","error":"out of memory"}'],
  ["get_room", '{"code":404,"floor":4}'],
  ["count", "404 orders"],
  ["$ grep needle a.txt", "Exit code 1", "error"],
  ["$ sleep 5; curl localhost", "curl: (7) Connection refused", "error"],
  ["$ echo DONE", '{"returncode": -1, "output": "", "exception_info": "action was not executed"}'],
  ["$ rm -r build", "The user doesn't want to proceed with this tool use.", "error"],
  ["pay", '{"ok":false}', "decided"],
])("no failure: %s gives %j", (...given) => {
  expect(judge(given)).toBeNull();
});

test("users' patterns overrule the rest, and success overrules failure", () => {
  const patterns = { failurePattern: ["^DECLINED"], successPattern: ["already exists"] };
  expect(judge(["pay", "DECLINED by the bank", "ok"], patterns)?.error).toBe("DECLINED by the bank");
  expect(judge(["pay", "DECLINED: it already exists"], patterns)).toBeNull();
  expect(judge(["$ mkuser", "Exit code 9\nerror: it already exists", "error"], patterns)).toBeNull();
  expect(judge(["$ mkuser", "error: it already exists"], patterns)).toBeNull();
});

test("a person's words are never a failure", () => {
  const said = {
    speaker: "user",
    text: "Error: it is broken",
    toolCallId: null,
    failed: false,
    exitCode: null,
  } as const;
  expect(markFailures([said], { text: "What is wrong?", toolCalls: [] }, () => true)).toEqual([said]);
});

test("two answers that differ only in a request's id are the same failure", () => {
  const [one, other] = ["a1", "b2"].map((id) => judge(["pay", `{"error":"no funds","request_id":"${id}"}`]));
  expect(one).toEqual(other);
});

test.each(["{", "{'a': [", "'", "a ", "\n", "Error "])(
  "a megabyte of %j is read without trouble",
  (piece) => {
    const text = piece.repeat(1e6 / piece.length);
    for (const call of ["pay", `$ run ${text}`])
      expect(judge([call, `${text} error`, "error"])).not.toBeNull();
  },
);
