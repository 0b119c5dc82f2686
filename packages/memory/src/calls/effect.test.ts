import fc from "fast-check";
import { expect, test } from "vitest";
import { commandOf } from "../steps/commands.ts";
import { effectOf, NO_OVERRIDES } from "./effect.ts";
import { isHardToUndo } from "./shell.ts";

const effect = (name: string, given: object = {}, overrides = {}, readOnly: boolean | null = null) =>
  effectOf(
    commandOf({ id: "1", name, arguments: JSON.stringify(given) }),
    { ...NO_OVERRIDES, ...overrides },
    { name, description: "", parameters: "", readOnly },
  );
const list = (text: string) => text.trim().split(/\s+/);
const lines = (text: string) => text.trim().split("\n");

test.each(
  list(`issue_refund issueRefund IssueRefund ISSUE_REFUND issue-refund frobnicate 退款 get_or_create_user
    findAndDelete add_to_list mark_as_read list_delete check_in checkout set_status log_visit delete_file
    mcp__search__delete_index mcp__github__create_or_update_file edit_invoice write_review replace_card
    mcp__cluster__patch execute_trade budget_transfer readjust_price mcp__crm__task`),
)("%s is a write", (name) => expect(effect(name)).toBe("write"));

test.each(
  list(`get_invoice getInvoice GetHTTPStatus GET_INVOICE list-invoices invoices.list get_refund_status order_get
    get_last_update release_list pull_request_read mcp__deploy__list_sites slack_get_users git_status is_active
    Read Glob Grep WebFetch TodoWrite Task update_plan BashOutput think search_orders check_stock`),
)("%s is not", (name) => expect(effect(name)).toBe("read"));

test.each(
  list(`Edit Write MultiEdit NotebookEdit apply_patch str_replace_based_edit_tool write_file replace
    search_replace mcp__filesystem__edit_file create_directory write_to_file`),
)("%s edits a file", (name) => expect(effect(name, { a: 1, b: 2 })).toBe("edit"));

test("annotations count for more than the name", () => {
  expect(effect("weather", {}, {}, true)).toBe("read");
  expect(effect("get_token", {}, {}, false)).toBe("write");
  expect(effect("write_file", {}, {}, false)).toBe("edit");
});

test("a tool that runs any SQL or any request is judged by its arguments", () => {
  expect(effect("execute_sql", { sql: "select * from deleted" })).toBe("read");
  expect(effect("query", { sql: "select 1; DROP TABLE users" })).toBe("write");
  expect(effect("web_search", { query: "drop table syntax" })).toBe("read");
  expect(effect("fetch", { url: "https://a.example", method: "DELETE" })).toBe("write");
  expect(effect("http_request", { url: "https://a.example", method: "GET" })).toBe("read");
});

test("--check-tool and --safe-tool override the rule, and the first wins", () => {
  expect(effect("get_invoice", {}, { checkTool: ["^get_"] })).toBe("write");
  expect(effect("Bash", { command: "ls" }, { checkTool: ["^Bash$"] })).toBe("write");
  expect(effect("Bash", { command: "git push" }, { safeTool: ["^Bash$"] })).not.toBe("write");
  expect(effect("send_note", {}, { safeTool: ["note"] })).not.toBe("write");
  expect(effect("refund", {}, { safeTool: [".*"], checkTool: ["refund"] })).toBe("write");
});

test("only a shell's `command` is read as a command line", () => {
  expect(effect("send_device_command", { command: "unlock" })).toBe("write");
  expect(effect("run_terminal_cmd", { command: "ls" })).toBe("read");
  expect(effect("write_stdin", { session_id: 1, chars: "" })).toBe("read");
  expect(effect("write_stdin", { session_id: 1, chars: "git push\n" })).toBe("write");
});

test("a shell's command may be a list of words", () => {
  expect(effect("shell", { command: ["bash", "-lc", "cd app && git push"] })).toBe("write");
  expect(effect("shell", { command: ["bash", "-lc", "git push"] })).toBe("write");
  expect(effect("shell", { command: ["bash", "-lc", "git status"] })).toBe("read");
});

test.each([
  ...lines(String.raw`
git push
git -C app -c a=b push --force origin main
make test && /usr/bin/git push || true
(cd app; git reset --hard HEAD~1)
if true; then GIT_TRACE=1 git push; fi
for b in a b; do git branch -D $b; done
sudo -u ops env A=1 timeout 30 nice -n 5 kubectl -n prod delete pod x
bash -lc "sh -c 'git push'"
ssh -p 22 host 'rm -rf /srv/data'
ssh host rm -rf /srv/data
docker exec -it db psql -c 'drop table users'
echo "DROP TABLE users;" | mysql shop
echo 'git push' | sh
echo "sent: $(git push)"
x=$(npm publish)
eval "git push"
rm -rf build
rm -r -f /tmp/a /etc/b
rm --recursive /tmp/../etc
cd /tmp/a && cd /srv && rm -fR data
rm -rf "$TEMPLATES"
ls | xargs rm -rf
find /srv -name '*.db' -delete
find . -type d -exec rm -rf {} +
DROP TABLE users;
sqlite3 app.db "DELETE FROM users"
pnpm --filter app publish
python3 -m twine upload dist/*
npx vercel deploy
terraform -chdir=prod destroy -auto-approve
aws s3 rm s3://bucket --recursive
gh pr merge 12
curl -X DELETE https://api.example/users/1
docker compose down -v
dd if=a.img of=/dev/sda 2>/dev/null
"git" pu\sh`),
  "ls\ngit push",
  "git \\\n  push",
  "psql <<SQL\ndrop table users;\nSQL",
  "cat > a <<'EOF'\nit's text\nEOF\ngit push",
  "bash <<EOF\ngit push\nEOF",
  'echo "\\\\$(rm -rf /srv/data)"',
  "r\\\nm -rf /srv/data",
  '"r\\\nm" -rf /srv/data',
])("%j is hard to undo", (line) => expect(isHardToUndo(line)).toBe(true));

test.each([
  ...lines(`
git status && git commit -m "then git push; rm -rf /"
git stash push
git push --dry-run
git clean -nd
echo git push
sudo grep -rn "DROP TABLE" migrations
ls # git push
rm notes.txt
rm -rf __pycache__ app/.pytest_cache/
rm -rf /tmp/build /var/tmp/x 2>/dev/null
cd /tmp && rm -rf build
rm -rf "$TMPDIR/x" $tmp_dir
find /tmp/x -delete
kubectl get pods -o name
kubectl delete pod x --dry-run=client
psql -c 'select * from users'
npm install && npm test
truncate -s 0 app.log
curl -X POST http://localhost:8000/items
bash -c 'make'`),
  "cat > deploy.sh <<'EOF'\ngit push\nrm -rf /srv\nEOF",
])("%j is not", (line) => expect(isHardToUndo(line)).toBe(false));

test("any text gets an answer, however long or deeply nested", () => {
  const piece = fc.constantFrom(
    ..."sudo |bash -c |ssh |find . -exec |rm |'|\"|$(|<<a|\n|\\|;|#|cd a".split("|"),
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 40 }),
      (pieces) => typeof isHardToUndo(pieces.join("")) === "boolean",
    ),
    { seed: 1 },
  );
  expect(isHardToUndo(`${"sudo ".repeat(5000)}ls`)).toBe(true);
  expect(isHardToUndo("cd a; ".repeat(3000))).toBe(false);
});
