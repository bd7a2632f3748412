import { withLock } from "./db.js";
import { deleteOldReadings } from "./retention.js";

const LOCKS = { retention: 1 };

function every(ms: number, job: () => Promise<void>): void {
  setInterval(() => job().catch((error) => console.error("job failed", error)), ms).unref();
}

export function startScheduler(): void {
  every(60 * 60_000, () => withLock(LOCKS.retention, deleteOldReadings));
}
