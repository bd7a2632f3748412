import { createHmac, timingSafeEqual } from "node:crypto";
import { Router } from "express";
import { query } from "../db.js";

// The provider posts { id, from, text } for each reply, and posts it again until it gets a 2xx.
export const sms = Router().post("/", async (req, res) => {
  const { id, from, text } = req.body;
  const expected = createHmac("sha256", process.env.SMS_HOOK_SECRET!).update(`${id}.${from}.${text}`).digest();
  const given = Buffer.from(req.get("x-signature") ?? "", "hex");
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return void res.sendStatus(401);

  if (/\b(stop|cancel|end)\b/i.test(text)) {
    await query("INSERT INTO sms_opt_outs (phone) VALUES ($1) ON CONFLICT DO NOTHING", [from]);
  }
  res.sendStatus(204);
});
