request: Design a webhook delivery service
contract:
  required_sections: [Summary, Goals and Non-Goals, Design, Failure Handling, Alternatives Considered, Risks]
  non_goals: [Exactly-once delivery, Payload transformation, We will not build a customer dashboard, Multi-region failover]
  locked_decisions: [Use Kafka as the event bus, The backend is written in Go, Payloads are signed with HMAC-SHA256,
    Payloads are at most 256 kB, Do not store secrets in plain text]
evidence:
  - The service delivers 2,000 events per second at peak.
  - 95% of first attempts must start within 5 seconds of the event.
  - Failed deliveries are retried for up to 24 hours.
  - Customers can replay any event from the last 30 days.
  - An endpoint must answer within 10 seconds.
  - Availability must be at least 99.9% per month.
