# Shows a small model how specific and how short a design's sections are, a call at a time. None of it goes into a document.
- request: "Design this system: Bike workshop"
  evidence: |-
    [1] Mechanics book a stand for each repair.
    [2] Two mechanics must never have the same stand in the same hour.
    [3] Customers get an email if a bike is not collected for 7 days.
  write: Components. Data Model.
  sections:
    components:
      users: [Mechanic]
      components:
        - "Workshop App: Browser pages for repairs and stands."
        - "Repair API: Logs repairs and books stands."
        - "Repair Database: Holds repairs and bookings in PostgreSQL."
        - "Email Worker: Chases uncollected bikes."
      third_parties: []
    data_model:
      - customers(id, name, email)
      - repairs(id, customer_id, status, ready_at, emailed_at)
      - bookings(id, stand_id, hour, repair_id, mechanic_id)
- write: Overview.
  sections:
    overview:
      - Mechanics track repairs in the Workshop App, which calls one API over one database.
      - A separate worker sends email, so a mail outage never holds up a mechanic.
- write: Interfaces.
  sections:
    interfaces:
      - "POST /bookings on Repair API returns the booking or a refusal if the stand is taken"
      - "GET /repairs on Repair API returns the open jobs"
- write: Main Flow.
  sections:
    main_flow:
      - "Mechanic -> Workshop App: Picks a stand"
      - "Workshop App -> Repair API: POST /bookings"
      - "Repair API -> Repair Database: Insert bookings row"
      - "Repair API -> Workshop App: Booking confirmed"
- write: Failures and Risks.
  sections:
    failures_and_risks:
      - {risk: Email Worker stops in the middle of a run, response: "emailed_at stays empty, so the next run sends the rest"}
      - {risk: Workshop App loses its connection while booking, response: "It retries with the same id, so nothing is booked twice"}
- write: Rollout.
  sections:
    rollout:
      - Pilot bookings with one mechanic, beside the paper cards.
      - Turn on emails once the records match the shelves.
- write: |-
    Mechanisms. How is each requirement implemented?
    [4] The yearly report must open within 9 seconds. (mention: 9 seconds)
  sections:
    mechanisms:
      - how: An index on repairs (ready_at) and paging keep the report within 9 seconds.
        component: Repair Database
# A small model copies this for every hard rule. A unique constraint would be wrong for a cap or an overlap.
- write: |-
    Mechanisms. How is each requirement implemented?
    [2] Two mechanics must never have the same stand in the same hour.
  sections:
    mechanisms:
      - how: One transaction locks the stand's row, refuses if a booking has that hour, and otherwise inserts it.
        component: Repair API
- write: |-
    Mechanisms. How is each requirement implemented?
    [3] Customers get an email if a bike is not collected for 7 days. (mention: 7 days)
  sections:
    mechanisms:
      - how: An hourly job selects repairs whose ready_at is 7 days ago, emails each customer and sets emailed_at.
        component: Email Worker
- write: |-
    Mechanisms. How is each requirement implemented?
    [1] Mechanics book a stand for each repair.
  sections:
    mechanisms:
      - how: Picking a stand and an hour inserts a bookings row with the repair_id.
        component: Repair API
