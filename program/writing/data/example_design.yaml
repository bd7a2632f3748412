# Shows a small model how specific and how short a design's sections are, a call at a time. None of it goes into a document.
- request: "Design this system: Bike workshop"
  evidence: |-
    [1] Mechanics log each repair.
    [2] A part must never go to two repairs.
    [3] Customers get an email if a bike is not collected for 7 days.
  write: Components. Data Model.
  sections:
    components:
      users: [Mechanic]
      components:
        - "Workshop App: Browser pages for repairs and parts."
        - "Repair API: Logs repairs and issues parts."
        - "Email Worker: Chases uncollected bikes."
        - "Repair Database: Holds repairs and parts in PostgreSQL."
      third_parties: []
    data_model:
      - repairs(id, bike_id, status, ready_at, emailed_at)
      - issues(id, part_id, repair_id)
      - staff(id, name, role)
- write: Overview.
  sections:
    overview:
      - Mechanics track repairs in the Workshop App, which calls one API over one database.
      - A separate worker sends email, so a mail outage never holds up a mechanic.
- write: Interfaces.
  sections:
    interfaces:
      - "POST /repairs/{id}/parts on Repair API -> The issue, or a refusal if the part is taken"
      - "GET /repairs on Repair API -> The open jobs"
- write: Main Flow.
  sections:
    main_flow:
      - "Mechanic -> Workshop App: Picks a part"
      - "then -> Repair API: Issue part"
      - "then -> Repair Database: Insert issues row"
      - "then -> Repair API: Saved, or the part is taken"
- write: Failures and Risks.
  sections:
    failures_and_risks:
      - {risk: The mail server is down, response: "emailed_at stays empty, so the next run tries again"}
- write: Rollout.
  sections:
    rollout:
      - Pilot repair logging with one mechanic, beside the paper cards.
      - Turn on emails once the records match the shelves.
- write: |-
    Mechanisms. How is each requirement implemented?
    [2] A part must never go to two repairs.
  sections:
    mechanisms:
      - {how: A unique constraint on issues (part_id) rejects the second repair., component: Repair Database}
- write: |-
    Mechanisms. How is each requirement implemented?
    [3] Customers get an email if a bike is not collected for 7 days. (mention: 7 days)
  sections:
    mechanisms:
      - how: An hourly job selects repairs whose ready_at is 7 days ago, emails each customer and sets emailed_at.
        component: Email Worker
- write: |-
    Mechanisms. How is each requirement implemented?
    [4] The job list must open within 1 second. (mention: 1 second)
  sections:
    mechanisms:
      - {how: An index on repairs (status) and paging keep the job list within 1 second., component: Repair API}
