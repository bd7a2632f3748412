notes: |
  - No new services or data stores: no Redis, and no message broker.
  - Deploys stay rolling, with no downtime.
