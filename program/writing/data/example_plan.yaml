# Shows a small model how specific and how short a plan's tasks are, a call at a time. None of it goes into a document.
- request: "Plan the building of this system: Bike workshop"
  evidence: |-
    [1] Mechanics log each repair against a bike.
    [design-components] Repair API: Applies the rules. Email Worker: Emails customers. Repair Database: Holds repairs.
    [design-data-model] repairs: id, bike_id, status, ready_at, emailed_at. bikes: id, owner_email.
  write: Groundwork.
  sections:
    groundwork:
      - {task: Write a migration that creates the bikes and repairs tables., done_when: Both tables exist in an empty database}
      - {task: Set up the Repair API with a database connection and a health route., done_when: The health route reads a row}
- write: |-
    Features.
    [2] Customers get an email if a bike is not collected for 7 days. (design: An hourly job emails them; mention: 7 days)
  sections:
    features:
      - task: Write an hourly Email Worker job that emails customers whose bike has been ready for 7 days.
        done_when: A test with an uncollected bike sends the email once
- write: |-
    Features.
    [3] The job list must open within 1 second. (design: An index on repairs (status); mention: 1 second)
  sections:
    features:
      - {task: Add an index on repairs (status) and page the job list query., done_when: A load test opens the job list within 1 second}
