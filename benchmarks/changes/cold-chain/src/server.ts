import express from "express";
import { requireUser } from "./auth.js";
import { fridges } from "./routes/fridges.js";
import { ingest } from "./routes/ingest.js";
import { reports } from "./routes/reports.js";
import { sms } from "./routes/sms.js";
import { startScheduler } from "./scheduler.js";

const app = express();
app.use(express.json({ limit: "200kb" }));
app.get("/healthz", (_req, res) => void res.send("ok"));
app.use("/ingest", ingest);
app.use("/hooks/sms", sms);
app.use("/api", requireUser, fridges, reports);

const server = app.listen(Number(process.env.PORT ?? 8080));
startScheduler();
process.on("SIGTERM", () => server.close(() => process.exit(0)));
