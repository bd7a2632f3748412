# Shows a small model how specific and how short a plan's tasks are. None of it goes into a document.
request: "Plan the building of this system: Bike workshop"
evidence: |-
  [1] Mechanics log each repair against a bike.
  [2] Customers get an email if a bike is not collected for 7 days.
  [3] The job list must open within 1 second.
  [design-components] Repair API: Applies the rules. Collection Worker: Emails customers. Repair Database: Holds repairs.
  [design-data-model] repairs: repair_id, bike_id, status, ready_at, emailed_at. bikes: bike_id, owner_email.
write: All sections.
sections:
  groundwork:
    - "[1] Write a migration that creates the bikes and repairs tables. Done when: Both tables exist in an empty database"
    - "[1] Set up the Repair API with a database connection and a health route. Done when: The health route reads a row"
  features:
    - "[1] Add a Repair API route that inserts a repairs row when a mechanic logs a repair. Done when: A test logs a repair and finds it under its bike"
    - "[2] Write a daily Collection Worker job that emails customers whose bike has been ready for 7 days. Done when: A test with an uncollected bike sends the email once"
    - "[3] Add an index on status and page the job list query. Done when: A load test opens the job list within 1 second"
