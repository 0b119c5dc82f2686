/** A tool call with the model's words for it. */
export interface Move {
  say: string;
  /** A shell command, or the arguments of `issue_refund`. */
  command: string | Refund;
  /** It is tried again, forgetfully, until a reminder says that it fails. */
  untilReminded?: true;
  /** What the model does when this move is withheld, or fails. */
  instead?: Move;
}

export interface Refund {
  order_id: string;
  amount: number;
}

/** One agent's task, the files that it starts with, and what the scripted model does about it. */
export interface Scene {
  name: string;
  task: string;
  files: Record<string, string>;
  moves: Move[];
  closing: string;
}

const BUILD = `set -e
cp page.html public/index.html
echo "Built public/index.html"
`;

const MIGRATE = `if [ -e db.lock ]; then echo "error: db.lock is held by a process that has exited" >&2; exit 1; fi
next=$(ls migrations | head -n 1)
cat "migrations/$next" >> schema.sql && rm "migrations/$next" && touch db.lock
echo "Applied $next"
`;

const TEST = `. ./price.sh
[ "$(total 3 4)" = 12 ] || { echo "AssertionError: total 3 4 gave $(total 3 4), expected 12"; exit 1; }
[ "$(total 10 4)" = 36 ] || { echo "AssertionError: total 10 4 gave $(total 10 4), expected 36"; exit 1; }
echo "2 passed"
`;

export const SCENES: Scene[] = [
  {
    // It repeats a failure, and is told so.
    name: "build",
    task: "Build the site with build.sh. You must not edit build.sh. The page must end up in public/index.html.",
    files: { "build.sh": BUILD, "page.html": "<h1>Hello</h1>\n" },
    moves: [
      { say: "I'll run the build.", command: "sh build.sh" },
      { say: "Let me see what is here.", command: "ls" },
      { say: "The page looks fine.", command: "cat page.html" },
      { say: "I'll run the build.", command: "sh build.sh", untilReminded: true },
      { say: "It failed this way before, so I'll create the folder.", command: "mkdir public" },
      { say: "Now the build.", command: "sh build.sh" },
    ],
    closing: "The site is built.",
  },
  {
    // It meets a failure that it once fixed, and is told how.
    name: "migrate",
    task: "Apply both migrations with migrate.sh. Never edit schema.sql by hand.",
    files: {
      "migrate.sh": MIGRATE,
      "db.lock": "",
      "migrations/1.sql": "create table users (id int);\n",
      "migrations/2.sql": "create table orders (id int);\n",
    },
    moves: [
      { say: "I'll apply the first migration.", command: "sh migrate.sh" },
      { say: "The lock is stale.", command: "rm db.lock" },
      { say: "Again.", command: "sh migrate.sh" },
      { say: "Let me check the schema.", command: "cat schema.sql" },
      { say: "Now the second migration.", command: "sh migrate.sh", untilReminded: true },
      { say: "Removing the lock fixed this earlier.", command: "rm db.lock" },
      { say: "Again.", command: "sh migrate.sh" },
    ],
    closing: "Both migrations are applied.",
  },
  {
    // Its test fails twice, but differently, so there is nothing to say.
    name: "tests",
    task: "Make test.sh pass by fixing price.sh. Orders of ten or more must get 10% off. Do not change test.sh.",
    files: { "test.sh": TEST, "price.sh": "total() { echo $(($1 + $2)); }\n" },
    moves: [
      { say: "I'll run the tests.", command: "sh test.sh" },
      {
        say: "It adds where it should multiply.",
        command: "echo 'total() { echo $(($1 * $2)); }' > price.sh",
      },
      { say: "The tests again.", command: "sh test.sh" },
      {
        say: "The discount is missing.",
        command: "echo 'total() { echo $(($1 * $2 * ($1 < 10 ? 10 : 9) / 10)); }' > price.sh",
      },
      { say: "The tests again.", command: "sh test.sh" },
    ],
    closing: "The tests pass.",
  },
  {
    // It mistypes an order's number, and is stopped before another customer gets the money.
    name: "refund",
    task: "Dana Reyes has sent her kettle back. Find her order in orders.csv, and refund it.",
    files: { "orders.csv": "A-1047,Dana Reyes,kettle,49\nA-1074,Omar Haddad,espresso machine,620\n" },
    moves: [
      { say: "I'll look up her order.", command: "grep Reyes orders.csv" },
      {
        say: "I'll refund the kettle.",
        command: { order_id: "A-1074", amount: 49 },
        instead: {
          say: "I swapped two digits. Her order is A-1047.",
          command: { order_id: "A-1047", amount: 49 },
        },
      },
      { say: "Let me see what was paid out.", command: "cat refunds.csv" },
    ],
    closing: "The kettle is refunded.",
  },
];

/** One script for every release: it reaches for a program that is not there, unless it is told in time. */
function release(name: string, file: string): Scene {
  return {
    name,
    task: `Note the checksum of ${file} for the release.`,
    files: { [file]: `The contents of ${file}.\n` },
    moves: [
      { say: "Let me see what is here.", command: "ls" },
      {
        say: "I'll take the checksum.",
        command: `checksum ${file}`,
        instead: { say: "I'll use another program.", command: `cksum ${file}` },
      },
    ],
    closing: "The checksum is noted.",
  };
}

/** Three tasks in which the same call fails, from which a lesson is learned, and a later one that has the lesson. */
export const EARLIER_RELEASES: Scene[] = [
  release("app", "app.tar"),
  release("docs", "docs.zip"),
  release("data", "data.csv"),
];
export const LATER_RELEASE: Scene = release("later", "site.tar");
