# What a small model is shown before it plans tasks, unless a compile has given it demos.
request: "Plan the building of this system: Orchard frost watch"
evidence: |-
  [FR-1] Sensors report the temperature of each field every 10 minutes.
  [FR-2] The grower is phoned when a field nears freezing.
  [NFR-1] No reading may be lost while the signal is down.
write: Tasks.
sections:
  - title: Tasks
    text: |-
      - [ ] 1. Receive and store each field's temperature
        - Done when: a sensor's reading is stored every 10 minutes
        - _Requirements: FR-1_
      - [ ] 2. Phone the grower about frost
        - Depends on: 1
        - Done when: a reading near freezing leads to a call
        - _Requirements: FR-2_
      - [ ] 3. Keep readings through an outage
        - Depends on: 1
        - Done when: readings taken with the signal down arrive later
        - _Requirements: NFR-1_
