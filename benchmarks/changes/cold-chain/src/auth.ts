import type { RequestHandler } from "express";
import { createRemoteJWKSet, jwtVerify } from "jose";
import { query } from "./db.js";

export interface User {
  id: number;
  role: "assistant" | "pharmacist" | "manager" | "head_office";
  branch_id: number | null;
}

const keys = createRemoteJWKSet(new URL(process.env.JWKS_URL!));

export const requireUser: RequestHandler = async (req, res, next) => {
  const bearer = req.get("authorization")?.replace("Bearer ", "") ?? "";
  const verified = await jwtVerify(bearer, keys, { audience: "fridgewatch" }).catch(() => null);
  const [user] = verified ? await query<User>("SELECT * FROM users WHERE subject = $1", [verified.payload.sub]) : [];
  if (!user) return void res.sendStatus(401);
  res.locals.user = user;
  next();
};

export const maySee = (user: User, branchId: number) => user.role === "head_office" || user.branch_id === branchId;
