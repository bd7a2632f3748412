import { query } from "./db.js";

// The database's disk is 50 GB, and readings are nearly all that is on it.
const KEEP_DAYS = 400;

export async function deleteOldReadings(): Promise<void> {
  await query("DELETE FROM readings WHERE taken_at < now() - make_interval(days => $1)", [KEEP_DAYS]);
}
