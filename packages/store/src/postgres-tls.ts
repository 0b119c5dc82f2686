import { OnbookError } from "@onbook/service";
import pg from "pg";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
/** What node-postgres says when a server declines TLS. It gives no code. */
const NO_TLS = "The server does not support SSL connections";

/**
 * The URL that makes node-postgres read `sslmode` and `sslrootcert` as libpq does (PostgreSQL manual, "SSL Support").
 * By itself it takes every mode for `verify-full`, which refuses the private certificates of managed services.
 */
export async function withLibpqTls(url: string, env: NodeJS.ProcessEnv, timeoutMs: number): Promise<string> {
  const target = new URL(url);
  const query = target.searchParams;
  const authority = query.get("sslrootcert") || env.PGSSLROOTCERT;
  const mode =
    query.get("sslmode") || env.PGSSLMODE || (authority === "system" ? "verify-full" : authority && "prefer");
  // `ssl` and `no-verify` are node-postgres's own, and keep their meaning.
  if (!mode || mode === "no-verify" || (query.has("ssl") && !query.has("sslmode"))) return url;
  if (!MODES.includes(mode)) throw new OnbookError(`--database: sslmode must be one of ${MODES.join(", ")}.`);
  if (authority === "system" && mode !== "verify-full") {
    throw new OnbookError("--database: sslrootcert=system needs sslmode=verify-full.");
  }
  if (mode === "verify-ca" && !authority)
    throw new OnbookError("--database: sslmode=verify-ca needs sslrootcert.");

  const inMode = (sslmode: string): string => {
    query.set("uselibpqcompat", "true");
    query.set("sslmode", sslmode);
    if (authority && authority !== "system" && sslmode !== "disable") query.set("sslrootcert", authority);
    else query.delete("sslrootcert");
    return target.href;
  };
  if (mode !== "allow" && mode !== "prefer") return inMode(mode);
  return inMode((await offersTls(inMode("require"), timeoutMs)) ? "require" : "disable");
}

/** Rejects if the server cannot be reached, since the answer then holds for every later connection. */
async function offersTls(connectionString: string, connectionTimeoutMillis: number): Promise<boolean> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis });
  try {
    await client.connect();
    return true;
  } catch (error) {
    if ((error as Error).message === NO_TLS) return false;
    throw error;
  } finally {
    await client.end();
  }
}
