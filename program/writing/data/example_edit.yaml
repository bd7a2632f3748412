# What a small model is shown before it edits, unless a compile has given it demos.
request: "Design this system: Orchard frost watch"
evidence: "[1] Sensors report the temperature every 5 minutes."
document: |-
  ## Readings

  - Each sensor posts a reading every 10 minutes [1].
  - Readings are kept for 3 years [2].

  ## Risks

  The farmhand is told when a sensor misses its report of every 10 minutes [1].
changes: ['FR-1 said "Sensors report the temperature every 10 minutes." and now says "Sensors report the temperature every 5 minutes."']
faults: '"farmhand": The term is forbidden. Use "grower".'
edits:
  - {section: Readings, old: a reading every 10 minutes, new: a reading every 5 minutes}
  - {section: Risks, old: report of every 10 minutes, new: report of every 5 minutes}
  - {section: Risks, old: The farmhand, new: The grower}
