import { ownerOfTeam } from "@onbook/service";
import { LRUCache } from "lru-cache";
import { type Database, quoted } from "../database.ts";
import { type Columns, literal, teamRowsOf } from "./team-rows.ts";
import { readTokenTeams } from "./teams.ts";

/** How long a token's move to another team may take to show. */
const OWNERS_KEPT_MS = 1000;

async function readColumns(database: Database): Promise<Columns> {
  const rows = await database.query<{ name: string; columns: string[] }>(
    `select relname::text as name, json_agg(attname) as columns
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where relnamespace = (select oid from pg_namespace where nspname = $1) and relkind in ('r', 'p', 'v', 'm', 'f')
     group by 1`,
    [database.schema],
  );
  return new Map(rows.map(({ name, columns }) => [name, columns]));
}

/**
 * The database as one team may read it. Each table or view that a query names is hidden behind a common table
 * expression of the same name that holds only the team's rows, so a query needs no condition of its own.
 * It only reads: a statement that writes is a syntax error in this form.
 */
export function teamDatabase(database: Database, team: string): Database {
  let known: Columns | undefined;
  const owners = new LRUCache<string, string[]>({
    max: 1,
    ttl: OWNERS_KEPT_MS,
    async fetchMethod() {
      const listed = (await readTokenTeams(database)).filter((token) => token.team === team);
      return [ownerOfTeam(team), ...listed.map(({ owner }) => owner)];
    },
  });
  const refuse = (): never => {
    throw new Error("A team's view of the tables can only be queried.");
  };

  async function query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]> {
    const columns = known ?? (await readColumns(database));
    // The analytics tables may be dropped for a while. A list without them would leave them unfiltered afterwards.
    if (columns.has("analytics_offsets")) known = columns;
    const scope = {
      schema: quoted(database.schema),
      team,
      owners: (await owners.forceFetch(team)).map(literal).join(", "),
    };
    const named = [...new Set(text.toLowerCase().match(/\w+/g))].filter((word) => columns.has(word));
    const shadows = named.map(
      (name) => `${quoted(name)} as not materialized (${teamRowsOf(name, columns, scope)})`,
    );
    const head = shadows.length > 0 ? `with ${shadows.join(",\n")}\n` : "";
    return database.query(`${head}select * from (${text}\n) scoped`, parameters);
  }

  return {
    schema: database.schema,
    query,
    script: refuse,
    transaction: refuse,
    beside: refuse,
    close: refuse,
  };
}
