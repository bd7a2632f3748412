# Shows a small model how specific and how short a design's sections are, a call at a time. None of it goes into a document.
# Without a design that needs no worker, a small model makes one up for every system.
- request: "Design this system: Choir scores"
  evidence: |-
    [1] The archivist uploads each score as a PDF.
    [2] Singers pencil in their own breath marks.
    [3] Every download of a score is logged.
  write: Components. Data Model.
  sections:
    components:
      users: [Archivist, Singer]
      front_end: "Score Viewer: Tablet pages for reading and marking scores."
      back_end: "Score Service: Node.js service that takes uploads, saves marks and logs downloads."
      store: "Score Store: SQLite for scores, marks and the log, with the PDFs on disk."
      workers: []
      third_parties: []
    data_model:
      - scores(id, title, pdf_path, uploaded_by)
      - marks(id, score_id, singer_id, bar, symbol)
      - download_log(id, score_id, singer_id, downloaded_at)
- request: "Design this system: Bike workshop"
  evidence: |-
    [1] Customers describe a fault to ask for a repair.
    [2] Mechanics book a stand for each repair.
    [3] Two mechanics must never have the same stand in the same hour.
    [4] The foreman signs off a finished repair or sends it back.
    [5] Customers get an email when their bike has been ready for 7 days.
    [6] The foreman can open the yearly report within 9 seconds.
  write: Components. Data Model.
  sections:
    components:
      users: [Customer, Mechanic, Foreman]
      front_end: "Workshop App: Browser forms for faults, stand bookings and sign-off."
      back_end: "Repair API: Python service that checks roles, books stands and records sign-offs."
      store: "Repair Database: PostgreSQL, which holds repairs and bookings."
      workers: ["Email Worker: Emails customers whose bikes are waiting."]
      third_parties: []
    data_model:
      - users(id, name, email, role)
      - repairs(id, customer_id, fault_text, status, signed_off_by, ready_at, emailed_at)
      - stands(id, label)
      - bookings(id, repair_id, stand_id, mechanic_id, hour)
- write: Overview.
  sections:
    overview:
      - Customers ask for repairs, mechanics book stands for them, and the foreman signs them off.
      - One API over one database enforces the rules, and a separate worker sends email.
- write: |-
    Interfaces.
    [1] Customers describe a fault to ask for a repair.
    [2] Mechanics book a stand for each repair.
    [4] The foreman signs off a finished repair or sends it back.
    [6] The foreman can open the yearly report within 9 seconds.
  sections:
    interfaces:
      - "Lets the customer ask for a repair and get its id: POST /repairs"
      - "Lets the mechanic book a stand or learn that it is taken: POST /bookings"
      - "Lets the foreman sign off a repair or send it back: POST /repairs/{id}/decision"
      - "Lets the foreman open the yearly report: GET /reports/{year}"
- write: |-
    Main Flow.
    [1] Customers describe a fault to ask for a repair.
    [2] Mechanics book a stand for each repair.
    [4] The foreman signs off a finished repair or sends it back.
  sections:
    main_flow:
      - "Customer -> Repair API: Describe the fault"
      - "Repair API -> Repair Database: Save the repair as open"
      - "Mechanic -> Repair API: Book a stand"
      - "Repair API -> Repair Database: Save the booking if the hour is free"
      - "Foreman -> Repair API: Sign off the repair"
      - "Repair API -> Repair Database: Set its status to ready"
      - "Email Worker -> Repair Database: Find bikes that are waiting"
      - "Email Worker -> Customer: Send the email"
- write: Failures and Risks.
  sections:
    failures_and_risks:
      - {risk: Email Worker stops in the middle of a run, response: "Each row is marked only when it is done, so the next run does the rest"}
      - {risk: Workshop App loses its connection while booking, response: "It retries with the same id, so nothing is booked twice"}
- write: Rollout.
  sections:
    rollout:
      - Pilot repairs, bookings and sign-off with one mechanic and the foreman.
      - Open it to everyone once the pilot shows no clashing bookings and no missed emails.
- write: |-
    Mechanisms. How is each requirement implemented?
    [6] The foreman can open the yearly report within 9 seconds. (mention: 9 seconds)
  sections:
    mechanisms:
      - how: To open the yearly report within 9 seconds, the query uses an index on repairs (ready_at) and pages its rows.
        component: Repair Database
# A small model copies this for every hard rule. A unique constraint would be wrong for a cap or an overlap.
- write: |-
    Mechanisms. How is each requirement implemented?
    [3] Two mechanics must never have the same stand in the same hour.
  sections:
    mechanisms:
      - how: To prevent two mechanics from having the same stand in the same hour, the Repair API locks the stand's row in a transaction, refuses if a booking has that hour, and otherwise inserts it.
        component: Repair API
- write: |-
    Mechanisms. How is each requirement implemented?
    [5] Customers get an email when their bike has been ready for 7 days. (mention: 7 days)
  sections:
    mechanisms:
      - how: To email customers once a bike has been ready for 7 days, a scheduled job selects repairs by ready_at, sends the email and sets emailed_at.
        component: Email Worker
- write: |-
    Mechanisms. How is each requirement implemented?
    [4] The foreman signs off a finished repair or sends it back.
  sections:
    mechanisms:
      - how: To let the foreman sign off a repair or send it back, the API sets its status to ready or open and records signed_off_by.
        component: Repair API
