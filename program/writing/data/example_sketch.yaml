# What a small model is shown before it writes a sketch, unless a compile has given it demos.
request: "Design this system: Orchard frost watch"
evidence: |-
  [FR-1] Sensors report the temperature of each field every 10 minutes.
  [FR-2] The grower is phoned when a field nears freezing.
  [FR-3] The grower can set the warning level of each field.
  [FR-4] Advisers can download a season's readings.
  [NFR-1] No reading may be lost while the signal is down.
  [CON-1] It must cost under £20 a month.
write: |-
  Components.
  Data.
  Main Flow.
  Decisions to Make.
sections:
  - title: Components
    text: |-
      - **Reading intake**: receives the sensors' temperatures, and records each reading [FR-1, NFR-1].
      - **Frost warnings**: compares each reading with the warning level, and phones the grower [FR-2, FR-3].
      - **Season export**: gives advisers the readings of a season [FR-4].
  - title: Data
    text: |-
      - **Grower**: id, name, phone number.
      - **Field**: id, grower id, name, warning level.
      - **Reading**: id, field id, time measured, time received, temperature.
      - **Warning**: id, field id, reading id, time, status (calling, answered or unanswered).
  - title: Main Flow
    text: |-
      1. The grower sets the warning level of each field.
      2. Sensors report the temperature of each field every 10 minutes.
      3. When a field nears freezing, the grower is phoned.
      4. Advisers download a season's readings.
  - title: Decisions to Make
    text: |-
      - Where are readings held while the signal is down, so that none is lost?
      - What happens when the grower does not answer the call?
      - How is a broken sensor told from a field that is warm?
