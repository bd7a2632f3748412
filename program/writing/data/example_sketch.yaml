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
      - **Reading intake**: receives the sensors' temperatures [FR-1, NFR-1].
      - **Frost warnings**: holds the warning levels, and phones the grower [FR-2, FR-3].
      - **Season export**: gives advisers the readings [FR-4].
  - title: Data
    text: |-
      - **Field**: name, grower, warning level.
      - **Reading**: field, time, temperature.
      - **Warning**: field, time, whether the call was answered.
  - title: Main Flow
    text: |-
      1. The grower sets the warning level of a field in Frost warnings.
      2. A sensor reports the field's temperature to Reading intake.
      3. Frost warnings phones the grower if the field nears freezing.
  - title: Decisions to Make
    text: |-
      - Where are readings held while the signal is down, so that none is lost?
      - What happens when the grower does not answer the call?
      - How is a broken sensor told from a field that is warm?
