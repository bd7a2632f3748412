import { Router } from "express";
import { query } from "../db.js";

// The regulator's portal imports this file by the position of its columns.
export const reports = Router().get("/reports/:month.csv", async (req, res) => {
  if (res.locals.user.role !== "head_office") return void res.sendStatus(403);
  const rows = await query(
    `SELECT f.branch_id, f.probe, min(r.tenths) / 10.0 AS min_c, max(r.tenths) / 10.0 AS max_c,
            (SELECT count(*) FROM alerts a
              WHERE a.fridge_id = f.id AND date_trunc('month', a.created_at) = $1::date) AS excursions
       FROM fridges f JOIN readings r ON r.fridge_id = f.id
      WHERE r.taken_at >= $1::date AND r.taken_at < $1::date + interval '1 month' AND r.tenths > -32768
      GROUP BY f.id ORDER BY f.branch_id, f.probe`,
    [`${req.params.month}-01`],
  );
  const lines = rows.map((row) => Object.values(row).join(","));
  res.type("text/csv").send(["branch,probe,min_c,max_c,excursions", ...lines].join("\n"));
});
