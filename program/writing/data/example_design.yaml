# Shows a small model how specific and how short a design's sections are. None of it goes into a document.
request: "Design this system: Bike workshop"
evidence: |-
  [1] Mechanics log each repair.
  [2] A part must never go to two repairs.
  [3] Customers get an email if a bike is not collected for 7 days.
  [4] The job list must open within 1 second.
  [5] Only the owner can change a price.
write: All sections.
sections:
  components:
    users: [Mechanic, Owner]
    components:
      - "Workshop App: Browser pages for repairs and parts."
      - "Repair API: Applies the rules on parts and prices."
      - "Email Worker: Chases uncollected bikes."
      - "Repair Database: Holds repairs and parts in PostgreSQL."
    third_parties: []
  data_model:
    - repairs(id, bike_id, status, ready_at, emailed_at)
    - issues(id, part_id, repair_id)
  overview:
    - Mechanics track repairs and parts in a browser app, which calls one API over one database.
    - A separate worker sends email, so a mail outage never holds up a mechanic.
  mechanisms:
    - "[1] insert in Repair API: Adds a repairs row with the bike_id when a mechanic logs a repair."
    - "[2] unique constraint in Repair Database: A unique constraint on issues (part_id) stops a part going to two repairs."
    - "[3] scheduled job in Email Worker: A daily job emails customers whose ready_at is 7 days ago, then sets emailed_at."
    - "[4] index in Repair Database: An index on repairs (status) keeps the job list within 1 second."
    - "[5] role check in Repair API: Refuses a price change unless the caller has the owner role."
  interfaces:
    - "POST /repairs/{id}/parts on Repair API -> The issue, or a refusal if the part is taken"
  main_flow:
    - "Mechanic -> Workshop App: Picks a part"
    - "Workshop App -> Repair API: Issue part"
    - "Repair API -> Repair Database: Insert issues row"
    - "Repair API -> Workshop App: Issued or taken"
  failures_and_risks:
    - The mail server is down -> emailed_at stays empty, so the next run tries again
  alternatives:
    - PostgreSQL, not a spreadsheet, because two mechanics can pick a part at once
  rollout:
    - Load the parts list and give repair logging to one mechanic.
    - Turn on emails once the records match the shelves.
