import { Router } from "express";
import { z } from "zod";
import { maySee } from "../auth.js";
import { query } from "../db.js";

export const fridges = Router();

fridges.get("/branches/:id/fridges", async (req, res) => {
  if (!maySee(res.locals.user, Number(req.params.id))) return void res.sendStatus(403);
  res.json(
    await query(
      `SELECT f.id, f.label, f.last_seen_at,
              (SELECT tenths / 10.0 FROM readings WHERE fridge_id = f.id ORDER BY taken_at DESC LIMIT 1) AS celsius
         FROM fridges f WHERE branch_id = $1 AND NOT retired`,
      [req.params.id],
    ),
  );
});

fridges.put("/branches/:id/alert-phone", async (req, res) => {
  const { user } = res.locals;
  if (user.role !== "manager" || !maySee(user, Number(req.params.id))) return void res.sendStatus(403);
  // Stored as typed, so some begin with 07 and some with +447.
  const phone = z.string().min(10).parse(req.body.phone);
  await query("UPDATE branches SET alert_phone = $1 WHERE id = $2", [phone, req.params.id]);
  res.sendStatus(204);
});
