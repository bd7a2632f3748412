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
    - {requirements: [1], task: Write a migration that creates the bikes and repairs tables in the Repair Database., done_when: The migration runs on an empty database and both tables exist}
    - {requirements: [1], task: Set up the Repair API project with a database connection and a health route., done_when: The health route answers after reading from the database}
  features:
    - {requirements: [1], task: Add a route to the Repair API that inserts a repairs row when a mechanic logs a repair., done_when: A test logs a repair and finds it under its bike}
    - {requirements: [2], task: Write a daily job in the Collection Worker that emails customers whose bike has been ready for 7 days., done_when: A test with an uncollected bike sends the email once}
    - {requirements: [3], task: Add an index on status and page the job list query., done_when: A load test opens the job list within 1 second}
