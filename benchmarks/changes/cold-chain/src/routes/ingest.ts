import { createHash } from "node:crypto";
import { Router } from "express";
import { z } from "zod";
import { checkReading, type Fridge } from "../alerts.js";
import { query } from "../db.js";

const Batch = z.array(z.object({ probe: z.string(), t: z.number().int(), v: z.number().int() })).max(500);

export const ingest = Router().post("/", async (req, res) => {
  const hash = createHash("sha256").update(req.get("x-gateway-key") ?? "").digest("hex");
  const [branch] = await query("SELECT id, alert_phone FROM branches WHERE gateway_key_hash = $1", [hash]);
  if (!branch) return void res.sendStatus(401);
  const batch = Batch.safeParse(req.body);
  if (!batch.success) return void res.sendStatus(400);

  for (const { probe, t, v } of batch.data) {
    const [fridge] = await query<Fridge>(
      "UPDATE fridges SET last_seen_at = now() WHERE probe = $1 AND branch_id = $2 AND NOT retired RETURNING *",
      [probe, branch.id],
    );
    if (!fridge) continue;
    await query("INSERT INTO readings VALUES ($1, to_timestamp($2), $3) ON CONFLICT DO NOTHING", [fridge.id, t, v]);
    await checkReading({ ...fridge, alert_phone: branch.alert_phone }, v);
  }
  res.sendStatus(200);
});
