import { query } from "./db.js";
import { sendSms } from "./sms.js";

export interface Fridge {
  id: number;
  label: string;
  min_c: string;
  max_c: string;
  alert_phone: string;
}

const QUIET_MS = 20 * 60_000;
const lastTexted = new Map<number, number>();

export async function checkReading(fridge: Fridge, tenths: number): Promise<void> {
  const celsius = tenths / 10;
  if (celsius >= Number(fridge.min_c) && celsius <= Number(fridge.max_c)) return;
  if (Date.now() - (lastTexted.get(fridge.id) ?? 0) < QUIET_MS) return;
  lastTexted.set(fridge.id, Date.now());
  await query("INSERT INTO alerts (fridge_id, tenths) VALUES ($1, $2)", [fridge.id, tenths]);
  await sendSms(fridge.alert_phone, `${fridge.label} is at ${celsius.toFixed(1)} C`);
}
