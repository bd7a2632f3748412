# Model-labelled. Each group is checked with its one gate selected. In a flagged text, «» marks a finding's span.
- code: unknown-citation
  evidence: [One., Two.]
  flagged: ["It holds «[0]».", "It holds «[1, 3]».", "It holds [1]«[9]».", "It holds «[1-4]».", "It holds«[3]».", "It holds «[^3]».", "| a |\n|---|\n| b «[7]» |",
    "It holds «\\[3\\]».", "It holds **«[3]»**.", "## Plan «[3]»", "It holds «[3]».\n\n[3]: https://a.example", "It holds [1,\n3]."]
  accepted: ["It holds [1][2].", "It holds [1–2].", "```\nx[9]\n```", "Read rows[7] and argv[3].", "- [x] Done", "See [7](https://a.example).", "Smith [2019] says so.",
    "<!-- [9] -->", "See [RFC 7231].", "Scores lie in the range [0, 100].", "See [the guide][9].\n\n[9]: https://a.example"]
- code: uncited-number
  evidence: [Timeout is 30 s.]
  flagged: ["Uptime is «99.9%».", "It costs «$40».", "It waits «five minutes».", "It holds «10k rows».", "It is «3x» faster.", "Keep a «30-day» log.",
    "Timeout is 30 s.", "It holds 2000 users.", "The limit is «2048».", "It returns 200 results.", "There were 500 errors.",
    "- Timeout is 30 s [1]\n- Retries are «3»", "- Limits [1]\n  - Retries are «3»", "## A «5 s» budget", "> It takes «5 s».", "It takes **«5 s»**.", "In step 3, «40 users» join.",
    "Support 500 users.", "Redis holds 4 GB.", "It answers within an hour.", "It takes half a second.", "Velocity: «42»", "Each page holds 20.", "超时是«60秒»。",
    "It runs twice a day.", "Use Postgres 14 with «8 GB».", "1. Wait «5 s».", "It takes 5–10 s.", "Allow 100 req/s.", "It takes ~«5ms».",
    "Give the API 3 retries.", "We closed «404 tickets».", "Issue 500 tickets.", "It has twenty users.", "It reaches a million rows.", "Latency (p95) is 120 ms.",
    "It has 4 vCPUs.", "The cache has a TTL of 300.", "We propose nothing. It takes 5 s.", "The vendor proposed a fee, and it takes 5 s.", "`[1]` It takes 5 s.",
    "## Proposed\nText.\n## Limits\nIt takes 5 s.", "# Proposal\n## Limits\nIt takes 5 s.", "| Now | Proposed |\n|---|---|\n| «5 s» | none |", "It takes 5 s <!-- [1] -->.",
    "TTL «300 s».", "Each day 300 orders arrive.", "Sprint 12 closed «18 stories».", "The score is 4.5.", "It is 50/50.", "The team has «7»."]
  accepted: ["It runs on Python 3.11 and Node 20.", "Upgrade to v2.4.1 or 3.0.0.", "It shipped on 2024-03-01.", "It shipped on 3 March 2024.", "It shipped on March 3, 2024.",
    "It is due May 5.", "It shipped in 2024.", "It ships in Q3 2025.", "Backups run at 02:00 UTC.", "Open from 9am to 5 pm.", "Cover is 24/7.", "See RFC 7231 and ISO 8601.",
    "See section 4.2 and Table 3.", "See steps 2 and 3.", "See steps 2-4.", "Open ports 80, 443 and 8080.", "It listens on localhost:8080.", "It binds 10.0.0.1/24.",
    "It returns 404.", "It returns a 503 when busy.", "It responds with 201 Created.", "It gives 400 or 422 on bad input.", "Retry on 5xx and 429.", "- 404: no such slot",
    "Use AES-256, SHA-256, TLS 1.3 and OAuth 2.0.", "Use 2FA on EC2 and k8s.", "See issue #42 and JIRA-123.", "Watch p95 and the 99th percentile.", "Lookup is O(1).",
    "Use UTF-8 and IPv6.", "Keys are 256-bit.", "It is a 3-tier design with two-factor sign-in.", "## 2.1 Scope", "## 3. Plan", "**1. Plan**", "Phase 2 adds search.", "Step 3: deploy.",
    "It does (1) reads and (2) writes.", "There are two parts.", "If two patients book, one wins.", "A second region is added.", "One of them leads.", "It is a one-time code.",
    "Set `timeout=60`.", "```\ntimeout: 60\n```", "See https://a.example/v2/items/42.", "See [the guide](https://a.example/60).", "Call GET /orders/42.", "It exits with code 2.",
    "| # | Task |\n|---|---|\n| 1 | Build |", "| Status | Meaning |\n|---|---|\n| 200 | Fine |", "| Setting | Value |\n|---|---|\n| Port | 8443 |", "Port: 8443",
    "The port is 5432.", "- Timeout is 30 s. It is fixed [1].", "| Timeout | Source |\n|---|---|\n| 30 s | [1] |", "Timeout is approx. 30 s [1].", "Timeout, e.g. 30 s, is fixed [1].",
    "Timeout is 30 s.[1] It is fixed.", "Timeout is 30 s (see [1]).", "It is a 1:1 mapping.", "Ubuntu 22.04 hosts it.", "Call +44 20 7946 0958.", "It needs iOS 16+.", "Sprint 14 ended.",
    "Use three layers.", "It is a third-party, zero-downtime tool.", "It streams 4K video at 1080p.", "It has the three states below.", "Requirement 3 covers it.", "Go 1.22 builds it.",
    "A conflict gives 409.", "The API answers `GET /a` with 200.", "It avoids N+1 queries.", "It is a 12-factor app.", "Meets WCAG 2.1 AA.",
    "Timeout is 30 s [9].", "It needs version 14 or later.", "It uses RabbitMQ on 5672.", "Read it once a user signs in.", "See FR-1, FR-2 and NFR-3.2.", "Steps: 1) build 2) ship."]
- code: uncited-number
  evidence: [Timeout is 30 s.]
  request: Design a cache for 2,000 users in sprint 12, answering in 2 s
  contract: {locked_decisions: [Uploads are at most 10 MB]}
  flagged: ["It keeps 12 copies.", "It waits 2 min.", "It holds 10 GB."]
  accepted: ["It serves 2k users.", "It answers in 2000 ms.", "Uploads stop at 10MB."]
- {code: uncited-number, accepted: ["It takes 5 s."]}
- code: uncited-number
  contract: {request_type: status_summary}
  flagged: ["We closed two tickets.", "## Assumptions\nVelocity is 42.", "Done: 18/20", "Five stories are done.", "Velocity 42"]
  accepted: ["Sprint 12 ended on 2024-03-01."]
- code: unsupported-number
  evidence:
    - Timeout is 2 minutes. Files are at most 1.5 GB. It takes 6,000 requests per minute. Uptime is 99.9%. It costs $1,200 a month. Logs stay one year.
    - '{"sprint": "Sprint 12", "velocity":42, "timeout_ms": 500, "completion_rate": 0.85}'
    - Retries are three. Backups run daily. Delivery takes 5-10 days. The cache is **64** MiB. It is 5 km away.
  flagged: ["Timeout is «2 s» [1].", "Files are «1.5 GiB» [1].", "Files are 15 GB [1].", "It takes 6,000 requests per second [1].", "Uptime is «99.99%» [1].", "Uptime is 99% [1].",
    "It costs «€1,200» [1].", "It costs $1,200 a year [1].", "Timeout is «sixty seconds» [1].", "Retry 2 times [1].", "Velocity is 4 [2].",
    "Velocity is 42% [2].", "Retries are five [3].", "Delivery takes 7 days [3].", "Delivery takes 5-«12 days» [3].", "The cache is 64 MB [3].",
    "| Timeout (s) |\n|---|\n| «2» [1] |", "It is 5 miles away [3]."]
  accepted: ["Timeout is 120 s [1].", "Timeout is two minutes [1].", "It has a 2-minute timeout [1].", "Files are 1500 MB [1].", "Files are 1,5 GB [1].", "It takes 100 rps [1].",
    "It takes 6k requests/min [1].", "Uptime is 99.90 percent [1].", "It costs 1200 USD per month [1].", "It costs $1.2k [1].", "Logs stay 12 months [1].", "Velocity is 42 points [2].",
    "Timeout is 0.5 s [2].", "Completion is 85% [2].", "Retry 3 times [3].", "Backups run every 24 hours [3].", "Delivery takes 5 to 10 days [3].", "Delivery takes at least 5 days [3].",
    "The cache is 64 MiB [3].", "It is 5000 metres away [3].", "Timeout is 2 min with 3 retries [1-3].", "| Timeout (ms) |\n|---|\n| 120000 [1] |", "Logs stay 365 days [1].",
    "| Now | Proposed |\n|---|---|\n| 2 min [1] | 5 min |", "Proposed: wait 9 s after the 2 min timeout [1].", "The two limits apply [1].", "Backups run once a day [3]."]
- code: proposed-number
  evidence: [Timeout is 30 s.]
  flagged: ["**Proposed:** wait «5 s».", "Wait 5 s (proposed).", "Assumption: there are 500 users.", "We assume 500 users.", "## Assumptions\n- There are 500 users.",
    "## Proposed limits\n### Uploads\nThey stop at 5 MB.", "| Setting | Proposed |\n|---|---|\n| Wait | «5 s» |", "| Wait | 5 s | Proposed |\n|---|---|---|", "Proposed limits:\n- Wait 5 s",
    "- Proposed: back off. Start at 5 s.", "- Proposed\n  - Wait 5 s", "[Assumption] There are 500 users.", "The proposed timeout is 5 s.", "Proposed — wait 5 s.", "A 5 s wait is proposed."]
  accepted: ["Wait 5 s.", "## Assumptions\nTimeout is 30 s [1].", "- Proposed: back off.\n- Wait 5 s.", "Proposed: use a queue.", "We do not assume 500 users.", "Consumption is 5 GB."]
- code: wrong-source
  contract: {request_type: STATUS_METRIC}
  evidence: [{source: DB, snippet: Velocity is 42.}, {source: doc, snippet: Velocity is 42. WIP is 7.}, {source: policy, snippet: The limit is 9.}]
  flagged: ["WIP is «7» [1][2].", "The limit is 9 [3].", "Velocity is 42 [2]."]
  accepted: ["Velocity is 42 [1].", "Velocity is 42 [1, 2].", "Velocity is defined in the guide [2]."]
- {code: wrong-source, contract: {request_type: DESIGN_ARCH}, evidence: [{source: doc, snippet: WIP is 7.}], accepted: ["WIP is 7 [1]."]}
- code: unsupported-number
  contract: {response_format: json}
  evidence: [Velocity is 42. Timeout is 2 s.]
  flagged: ['{"note": "Velocity is «43» [1]."}']
  accepted: ['{"id": 7, "velocity": 42, "timeout_ms": 2000}']
- code: unsupported-number
  evidence: ['Members are between the ages of 30 and 40 years. The screen is 6" wide. It trips at 100 °C. The number of days left is 56.']
  flagged: ["It trips at «100 °F» [1].", "Members are 30 months old. [1]", "The batch size is «40» [1]."]
  accepted: ["Members are 30 to 40 years old [1].", "Members have ages from 30 to 40 [1].", "It has a 6-inch screen [1].", "It trips at 212 °F [1].", "There are 56 days left. [1]"]
- code: unsupported-number
  evidence: ["The lease ends on 30 June 2028, and the gates close at 6 pm.", The service needs Python 3.12., "Adults pay $12 and children pay $6.",
    "Each scan is 2 MB, and a clinic makes 500 scans a day.", {source: requirement, snippet: Uploads are at most 10 MB.}, Les journaux sont conservés 30 jours.,
    日志保留30天。, {source: requirement, snippet: Reminders are sent at 9 am.}, The table holds 1000000 records and 10000 orders.]
  request: Do children pay $9?
  flagged: ["The lease ends on «30 July 2028» [1].", "The lease ends in «2029» [1].", "The lease ends on 2028-06-03 [1].", "The gates close at «8 pm» [1].", "The gates close at 06:00 [1].",
    "The service needs Python «3.9» [2].", "The service launches on 4 May [2].", "Children pay «$12» [3].", "Yes, children pay $9 [3].",
    "Children pay `$5` [3].", "Children pay `5` dollars [3].", "A family pays $12 + $6 = «$19» [3].", "Storage grows by 500 × 2 MB = 2 GB [4].",
    "Proposed: 40 × 3 = 140 seats.", "Uploads over 50 MB are rejected [5].",
    "Les journaux sont conservés 30 mois [6].", "日志保留30年 [7]。", "Reminders go out at 11:00 [8].", "It holds 10⁵ records [9]."]
  accepted: ["The lease ends on June 30, 2028 [1].", "The lease ends on 30/06/2028 [1].", "The lease ends in June 2028 [1].", "The gates close at 18:00 [1].", "The gates close at 6:00 [1].",
    "The service needs Python 3 [2].", "The service needs Python 3.12 and TLS 1.3 [2].", "Children pay $6 and adults $12 [3].", "Kids pay $6 [3].", "Children pay $6, not $9 [3].",
    "Proposed: children pay $7.", "Assume that pensioners pay $7.", "Set `price=5` [3].", "A pair pays $12 + $6 = $18 [3]. So the pair pays $18 [3].",
    "Storage grows by 500 × 2 MB = 1 GB [4].", "That is 500 / 24 ≈ 21 scans an hour [4].", "A pair pays ($12 + $6) × 12 = $216 [3].", "An 11 MB upload is rejected [5].",
    "Les journaux restent 30 jours [6].", "日志会保留30天 [7]。", "A job at 02:00 prepares the reminders for 09:00 [8].", "It holds 10⁶ records [9].", "It holds 10.000 orders [9]."]
- code: unknown-citation
  evidence: [{source: requirement, ref: FR-1.1, snippet: Riders dock bikes.}, {source: retired, snippet: ""}, {source: background, ref: S3, snippet: The city is flat.}]
  flagged: ["Riders dock [«FR-9»].", "Riders dock «[2]».", "- Build the dock\n  - _Requirements: «1.2»_", "Riders dock [«S4»]."]
  accepted: ["Riders dock [FR-1.1].", "- Build the dock\n  - _Requirements: 1.1_", "The city is flat [S3].", "Files go to S3, and then to S4.", "The weights $w[7] + v[8]$ differ.",
    "Call /items?ids[7]=a first.", "It holds.[^7]\n\n[^7]: A remark."]
