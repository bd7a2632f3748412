import pg from "pg";

export const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });

export async function query<T = any>(sql: string, values: unknown[] = []): Promise<T[]> {
  return (await pool.query(sql, values)).rows;
}

/** Runs `work` unless another replica is running it at this moment. */
export async function withLock(key: number, work: () => Promise<void>): Promise<void> {
  const client = await pool.connect();
  try {
    const { rows } = await client.query("SELECT pg_try_advisory_lock($1) AS held", [key]);
    if (!rows[0].held) return;
    try {
      await work();
    } finally {
      await client.query("SELECT pg_advisory_unlock($1)", [key]);
    }
  } finally {
    client.release();
  }
}
