import { query } from "./db.js";

// The provider also accepts a `client_ref`, and drops a message whose ref it has seen in the last 24 hours.
// All our texts come from one number. A call usually takes 300 ms, and now and then 10 s.
export async function sendSms(to: string, text: string): Promise<void> {
  if ((await query("SELECT 1 FROM sms_opt_outs WHERE phone = $1", [to])).length) return;
  const reply = await fetch(`${process.env.SMS_URL}/messages`, {
    method: "POST",
    headers: { authorization: `Bearer ${process.env.SMS_TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify({ to, text }),
  });
  if (!reply.ok) console.error("sms failed", reply.status);
}
