# Shows a small model how specific and how short a design's sections are. None of it goes into a document.
request: "Design this system: Bike workshop. Its users: mechanic, customer"
evidence: |-
  [1] Mechanics log each repair against a bike.
  [2] A spare part must never be issued to two repairs.
  [3] Customers get an email if a bike is not collected for 7 days.
  [4] The job list must open within 1 second.
  [5] Only the owner can change a price.
write: All sections.
sections:
  components:
    users: [Mechanic, Customer]
    components:
      - {name: Workshop App, duty: Browser pages where mechanics log repairs and pick parts.}
      - {name: Repair API, duty: Applies the rules on parts and prices.}
      - {name: Collection Worker, duty: Finds uncollected bikes and emails their customers.}
      - {name: Repair Database, duty: Holds repairs and parts in PostgreSQL.}
    third_parties: []
  data_model:
    - {name: repairs, key: repair_id, columns: [bike_id, status, ready_at, emailed_at]}
    - {name: issued_parts, key: issue_id, columns: [part_id, repair_id]}
  overview:
    - A browser app calls one API over one database, so the rules on parts are enforced in one place.
    - A separate worker sends email, so a mail outage never holds up a mechanic.
  mechanisms:
    - {requirement: 1, component: Repair API, how: Inserts a repairs row with the bike_id when a mechanic logs a repair.}
    - {requirement: 2, component: Repair Database, how: A unique constraint on part_id rejects issuing a spare part to a second repair.}
    - {requirement: 3, component: Collection Worker, how: "A daily job emails customers whose bike has been ready for 7 days, then sets emailed_at."}
    - {requirement: 4, component: Repair Database, how: An index on status and paging keep the job list within 1 second.}
    - {requirement: 5, component: Repair API, how: Refuses a price change unless the caller has the owner role.}
  interfaces:
    - {component: Repair API, call: "POST /repairs/{id}/parts", result: "The issued part, or a refusal if it is taken"}
  main_flow:
    - {sender: Mechanic, receiver: Workshop App, says: Picks a part}
    - {sender: Workshop App, receiver: Repair API, says: Issue part}
    - {sender: Repair API, receiver: Repair Database, says: Insert issued_parts row}
    - {sender: Repair API, receiver: Workshop App, says: Issued or taken}
  failures_and_risks:
    - {risk: The mail server is down, response: "emailed_at stays empty, so the next run tries again"}
  alternatives:
    - {chosen: A unique constraint, instead_of: A check in the API, because: Two mechanics can pass a check at the same moment}
  rollout:
    - Load the parts list and release repair logging to one mechanic.
    - Turn on customer emails once the records match the shelves.
