- id: specbound-check
  name: specbound check
  description: Check Markdown documents against a contract and evidence, with no model.
  entry: specbound check
  language: python
  types: [markdown]
  require_serial: true
