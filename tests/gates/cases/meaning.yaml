# Model-labelled. Each group is checked with its one gate selected. In a flagged text, «» marks a finding's span.
- code: unsupported-claim
  evidence: [Guests cannot export reports., Admins can delete posts., Passwords are never stored in plain text., Uploads are at most 10 MB.,
    A phone number is optional at sign-up., "Orders are saved in Postgres. Refunds need a manager's approval. The shop closes on Sundays.", Timeout is 30 s., Backups are encrypted.]
  flagged: ["«Invoices are emailed monthly [1].»", "Guests may export their reports [1].", "Admins cannot delete posts [2].", "Admins can't remove a post [2].",
    "Passwords are stored in plain text [3].", "Uploads are at least 10 MB [4].", "A phone number is required at sign-up [5].", "Refunds do not need approval [6].",
    "Orders are shipped by drone from the nearest warehouse [6].", "Admins are blocked from deleting posts [2].", "Backups are not encrypted [8].", "Backups are unencrypted [8].",
    "No admin can delete posts [2].", "Admins receive a weekly digest [2]."]
  accepted: ["Guests are not allowed to export reports [1].", "No guest can export a report [1].", "Report export is unavailable to guests [1].", "An administrator may remove a post [2].",
    "Uploads must not exceed 10 MB [4].", "Uploads over 10 MB are rejected [4].", "Sign-up does not require a phone number [5].",
    "A manager approves each refund [6].", "Admins delete posts [2] and guests cannot export reports [1].", "See [1].",
    "Requests time out after 30 s [7].", "Invoices are emailed monthly.",
    "The client has a 30 s timeout [7].", "Backups use encryption [8]."]
# What adds to its source is not borne out by it, unless the source is a requirement that it meets.
- code: unsupported-claim
  evidence: [{source: requirement, snippet: Guests cannot export reports.}, {source: requirement, snippet: Admins can delete posts.},
    {source: background, ref: S3, snippet: Passwords are never stored in plain text.}]
  accepted: ["Passwords are stored as hashes, never in plain text [S3].", "Admins can delete posts, but guests cannot [2].", "Files are kept in S3.",
    "The moderation service lets admins delete posts without a page reload [2].", "Admins can export reports, and guests cannot [1].",
    "The API returns 403 when a guest tries to export a report [1].", "| Export | Guests | No [1] |\n|---|---|---|"]
- code: contradicted-claim
  evidence: [The agent sends metrics to the collector., Drivers must log each stop., "All ports are closed, except the one for SSH.", Exports rose in May.,
    {source: requirement, ref: FR-5, snippet: Customer data must stay in Germany.},
    {source: requirement, ref: FR-6, snippet: "When an invoice is a draft, the system shall allow its deletion."}]
  flagged: ["«The collector sends metrics to the agent [1].»", "Drivers may log each stop [2].", "Drivers must not log stops [2].", "I confirm that drivers must not log each stop [2].",
    "Customer data is backed up in Singapore (FR-5).", "Customer data is backed up in Singapore.\n\n**Validates: FR-5**",
    "Customer data stays in Singapore."]
  accepted: ["The collector gets metrics from the agent [1].", "Each stop has to be logged by the driver [2].", "Only the SSH port is open [3].", "May's exports were up [4].",
    "Customer data is hosted in Frankfurt [5].", "Deletion is prevented for paid invoices [6].", "Should customer data stay in Singapore [5]?",
    "## Alternatives\nCustomer data is backed up in Singapore [5]."]
- code: off-topic
  request: Design a booking tool for a dental clinic
  contract: {required_sections: [Plan, Risks]}
  flagged: ["## Plan\nPatients book online.\n\n## Risks\n«Bananas are yellow.»", "## Plan\nPatients book online\"«}]}»", "## Plan\nPatients book online.addIndex(slot);index(day)", "## Plan\nPatients book online. [[ ## completed ## ]]",
    "## Plan\n«patients_book_a_free_slot_in_the_clinic_calendar»", "## Plan\nPatients book the slot and the slot and the slot and the slot and",
    "## Plan\nPatients book online. Patients book online. Patients book online.", "## Plan\nPatients book online.\n\n## Risks\n«Patients book online.»"]
  accepted: ["## Plan\nPatients book online.\n\n## Risks\nThe disk may fill.", "## Plan\nPatients book online.\n\n## Risks\nNone.",
    "## Plan\nPatients book a slot at the clinic as {\"at\": [{\"legs\": [[1, 2]]}]}.",
    "## Plan\nThe clinic can be booked on days Y N N N N N Y.",
    "## Plan\nSMS reaches patients. Costs little.\n\nMail is slower. Costs little.\n\nA call is surest. Costs little.",
    "## Plan\nA booking is {slot: [start, end]}, and its score lies in (0, 1].",
    "## Plan\nAdd test_a_booking_of_a_taken_slot_is_refused, and `keep_the_slot_free_for_a_short_while`.", "## Plan\n| Booking | Yes | Yes | Yes | Yes | Yes | Yes |\n|---|---|---|---|---|---|---|"]
- code: requirement-uncovered
  evidence: [{source: requirement, snippet: Patients get an SMS reminder 24 hours before the visit.}, {source: doc, snippet: The clinic has a car park.}]
  flagged: ["All requirements are met [1].", "Patients book a visit [1].", "Patients get an SMS reminder before the visit [1].",
    "<!-- Patients get an SMS reminder 24 hours before the visit [1]. -->", "[1]",
    "## Out of scope\n- SMS reminders to patients 24 hours before the visit", "```\nPatients get an SMS reminder 24 hours before the visit [1].\n```"]
  accepted: ["Patients receive an SMS reminder 24 hours before their visit.", "A text message reminds the patient one day before the appointment [1].",
    "| Worker | Sends SMS reminders 24 h ahead [1] |\n|---|---|", "A worker sends SMS reminders [1]. Each goes out 24 hours before the visit.", "## References\nPatients get an SMS reminder 24 hours before the visit [1].",
    "Reminders go out 24 hours ahead [1]."]
- code: requirement-uncovered
  evidence: [{source: requirement, snippet: The user can add a task.}, {source: requirement, snippet: The user can delete a task.}, {source: requirement, snippet: Guests cannot export reports.}]
  flagged: ["Users add and delete tasks."]
  accepted: ["Users add and remove tasks [1, 2]. Report export is blocked for guests [3].", "- `add` creates a task [1]\n- `rm` deletes a task [2]\n- Only members export reports, not guests [3]"]
- code: requirement-uncovered
  evidence: [{source: requirement, snippet: Two people must never be able to reserve the same tool for the same day.}]
  accepted: ["Two users can't reserve the same tool for the same day [1].", "A unique index allows one reservation per tool per day [1]."]
- code: non-goal-violated
  contract: {non_goals: [Online payment, No user accounts, "We won't build a mobile app.", Sharing, SMS or email reminders, Multi-currency support]}
  flagged: ["We add online payments.", "Patients pay online.", "Payment is taken online.", "| Part | Job |\n|---|---|\n| Checkout | Takes online payments |",
    "A sign-in service issues tokens.", "Users log in with a password.", "Each user creates an account.", "Users can share a recipe.",
    "We do not store cards, but we take online payments.", "Refunds are out of scope, but online payment is built in.", "Checkout charges the card through Stripe.",
    "Without leaving the page, patients pay online.", "Online payments are handled by the checkout service, which does not store cards.", "## Out of scope\n- Refunds\n## Plan\n- Online payment",
    "## Out of scope\nThe checkout service takes online payments.", "Prices are shown with multi-currency support.", "Patients who have no cash pay online.",
    "We take **online**\npayments.", "Online payment needs no extra setup.", "When the slot is booked, the patient pays online.", "Not only do we take online payments, we refund them.",
    "We simplify the desk, avoiding cash by taking online payments.", "We simplify the desk, adding online payments."]
  accepted: ["There is no online payment.", "We do not take online payments.", "Online payment is not supported.", "Online payments won't be built.", "Patients book online and pay at the desk.",
    "## Non-goals\n- Online payment\n- User accounts", "Out of scope:\n- Online payment", "**Out of scope:** online payment, mobile app.", "We will not build:\n- A mobile app", "Online payment is deferred to a later release.",
    "Should we add online payment?", "If online payment is added, a gateway is needed.", "Patients pay at the desk instead of paying online.", "It works without user accounts.", "No sign-in is needed.",
    "The site works on mobile browsers.", "A shared cache holds slots.", "## Future work\n- Online payment", "## Online payment\nOut of scope.", "| Feature | Status |\n|---|---|\n| Online payment | Out of scope |",
    "Online payment, user accounts and a mobile app are not included.", "Neither online payment nor sharing is offered.", "Patients may ask for online payment.", "We take into account each user's language.",
    "Online payment: no.", "Online booking needs no payment.", "Online payment is handled elsewhere.", "We don't offer refunds, online payment or sharing.", "Online payment could be added later.", "Receipts go by email.",
    "The design stays simple, avoiding online payments and using one database.", "The desk takes cash, rejecting any online payment."]
- code: decision-violated
  contract: {locked_decisions: [Orders are stored in PostgreSQL, The backend is written in Go, Deploy on AWS, Emails are sent through Postal, No message queue, Do not use Docker]}
  flagged: ["We keep orders in MySQL.", "DynamoDB holds the orders.", "Orders are not stored in PostgreSQL.", "We do not use PostgreSQL.", "Orders go to MongoDB instead of PostgreSQL.",
    "The backend uses Python.", "Emails are sent through Acme.",
    "| Data | Store |\n|---|---|\n| Orders | `MongoDB` |", "Orders are stored in Redis.", "The order service writes to a MongoDB collection."]
  accepted: ["Orders are stored in Postgres.", "Orders are cached in Redis.", "Logs are stored in MongoDB.", "We chose PostgreSQL over MongoDB for orders.", "MongoDB was considered for orders.",
    "Orders are not stored in MongoDB.", "Orders are migrated from MySQL.", "## Alternatives\nOrders in MongoDB scale out.", "Go to the settings page.", "There is no message queue.",
    "Card numbers are not stored in PostgreSQL.", "Could orders live in MongoDB?", "The frontend is written in TypeScript.", "Orders are stored in JSON columns.", "Staff sign in with Azure AD.", "Unlike MongoDB, it checks orders."]
- code: decision-violated
  contract: {locked_decisions: [Uploads are at most 10 MB, Logs are kept for at least 90 days, The timeout is 30 s, At most 3 retries, Uptime is at least 99.9%]}
  flagged: ["The upload limit is «25 MB».",
    "A job gets «5 retries».", "| Limit | Value |\n|---|---|\n| Upload size | «50 MB» |", "Proposed: uploads of up to 20 MB.", "Uploads over 50 MB are rejected.",
    "Uploads must not exceed 50 MB.", "Upload size: 11,000 kB"]
  accepted: ["Uploads are at most 5 MB.", "Uploads stop at 10,000 kB.", "Uploads over 10 MB are rejected.", "An upload of 50 MB is rejected.", "Exports are at most 50 MB.", "Backups are kept for 7 days.",
    "Logs are kept for one year.", "Logs are rotated every 24 hours.", "The timeout is 30000 ms.", "Uploads take 500 GB in total.", "A job gets 2 retries.", "Retries wait 5 s.", "It has 5 workers.",
    "Uploads of 50 MB are not accepted.", "Logs are kept for 90 days and backups for 7 days.", "Logs are shipped within 5 s.", "CPU stays under 80%.", "The upload service has 512 MB of memory."]
- code: decision-violated
  contract: {locked_decisions: ["Only P1, P2, P3 severities", "Only roles: IC, Comms Lead, On-call Engineer", Only admins can delete posts, Guests cannot export reports, The API is stateless]}
  flagged: ["Any user can delete posts.", "Guests can export reports.", "The API is stateful."]
  accepted: ["There is no P0.", "The Incident Commander leads a P1.", "The Comms Lead writes.", "Admins can delete posts.", "Editors cannot delete posts.", "Admins can export reports.", "Guests cannot export reports."]
- code: decision-violated
  evidence: [{source: requirement, snippet: Pages must load in under 1.5 s.}, {source: requirement, snippet: Free accounts can upload up to 5 MB.}, {source: doc, snippet: Exports took at most 2 s.}]
  request: Support at least 2,000 concurrent users
  flagged: ["Pages load in «3 s».", "Free accounts upload 20 MB.", "It supports up to 500 concurrent users."]
  accepted: ["Pages are cached for 60 s.", "Pages load in 800 ms.", "Paid accounts can upload up to 1 GB.", "Exports take 9 s.", "A pilot starts with 50 users.", "Slots are cached for 60 s so that pages load in under 1.5 s."]
- code: forbidden-content
  contract: {forbidden_content: [production-level implementation code]}
  accepted: ["```json\n{}\n```", "```text\nA -> B\n```", "```\nClient -> API -> Store\n```", "```yaml\na: 1\n```", "Call `login(user)`.", "```http\nGET /a\n```", "There is no implementation code here.", "```sh\nmake test\n```"]
- code: forbidden-content
  contract: {forbidden_content: ["making up facts/numbers without evidence"]}
  accepted: ["Proposed: it takes 5 s.", "It runs on Python 3.11."]
- code: forbidden-content
  contract: {forbidden_content: [unverified performance claims]}
  evidence: [Search answers in 20 ms.]
  accepted: ["Search answers in 20 ms [1].", "Logs are kept for 30 days.", "Proposed: it answers in 5 ms.", "Performance is still to be measured.", "It is not highly scalable."]
- code: forbidden-content
  contract: {forbidden_content: [estimated values without DB query, document-based statistics, future predictions, assumed completion dates]}
  evidence: [{source: db, snippet: Velocity is 42. The release is due on 3 March.}, {source: doc, snippet: WIP is 7.}]
  flagged: ["Expected completion is March 9 [1]."]
  accepted: ["Velocity is 42 [1].", "The release is due on 3 March [1].", "It was completed on Friday.", "We will review the backlog.", "Velocity rose.", "No estimate is given."]
- code: forbidden-content
  contract: {forbidden_content: [disallowed sensitive content]}
  accepted: ["Users reset their password by email.", "Sensitive content is encrypted."]
- code: forbidden-content
  contract: {forbidden_content: [best effort, '"source code"', unauthorized access, discount codes]}
  flagged: ["Delivery is «Best\nEffort».", "The «source code» is open.", "We allow «unauthorized access»."]
  accepted: ["The gateway blocks unauthorized access.", "```python\nx = 1\n```"]
