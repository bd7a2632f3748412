# Model-labelled. Each group is checked with its one gate selected. In a flagged text, «» marks a finding's span.
- code: missing-section
  contract: {required_sections: [Next Steps]}
  flagged: ["Next Steps\n\nShip.", "##Next Steps\nShip.", "    ## Next Steps", "<!--\n## Next Steps\n-->", "~~~\n## Next Steps\n~~~",
    "## Our Next Steps\nShip.", "## Next Steps and Risks\nShip.", "*Next Steps*\n\nShip.", "- **Next Steps**",
    "| **Next Steps** |\n|---|\n| Ship |", "`## Next Steps`", "\\## Next Steps", "````\n```\n## Next Steps\n```\n````", "**Next** and **Steps**",
    "We list the\n**Next Steps**\nbelow.", "```\n**Next Steps**\n```", "####### Next Steps", ""]
  accepted: ["###### next steps", "## Next Steps ##", "## 🚀 Next Steps", "## Next Steps ✅", "## 3.2 Next Steps", "## IV. Next Steps", "## A) Next Steps",
    "## 1️⃣ Next Steps", "## **Next Steps**", "## Next&nbsp;Steps", "## Next  Steps:", "**Next Steps:**\nShip.", "**Next Steps**:\n- Ship", "__Next Steps__\n\nShip.",
    "**4. Next Steps**\n\nShip.", "Done.\n**Next Steps**\nShip.", "Next Steps\n===", "Next\nSteps\n---", "<h2>Next Steps</h2>\nShip.", "\ufeff# Next Steps",
    "## Next\u200b Steps", "## Next Steps {#next}", "## [Next Steps](#next)", "## Section 2: Next Steps", "## 5 - Next Steps", "   ## Next Steps",
    "## `Next Steps`", "## Next Steps：", "1. **Next Steps**\n\n   Ship.", "- Done\n\n**Next Steps**\n- Ship", "## (2) Next Steps", "## ⚠️ 2. Next Steps",
    "- Done\n**Next Steps**\n- Ship", "<b>Next Steps</b>\n\nShip.", "## 2.Next Steps"]
- code: missing-section
  contract: {required_sections: [Phase 1]}
  flagged: ["## Phase 2", "## Phase 10"]
  accepted: ["## 3. Phase 1"]
- {code: missing-section, contract: {required_sections: [C++]}, flagged: ["## C", "## C#"], accepted: ["## C++"]}
- {code: missing-section, contract: {required_sections: [2FA]}, flagged: ["## FA"], accepted: ["## 1. 2FA"]}
- {code: missing-section, contract: {required_sections: ["Q&A", "Blockers/Risks"]}, accepted: ["## Q &amp; A\n## Blockers / Risks"]}
- {code: missing-section, contract: {required_sections: ["## Trend (if available)"]}, accepted: ["## Trend", "## Trend (if available)"]}
- {code: missing-section, contract: {required_sections: [风险]}, flagged: ["## 计划"], accepted: ["## 1. 风险："]}
- code: missing-section
  contract: {required_sections: [Next Steps], response_format: json}
  flagged: ['{"note": "Next Steps"}']
  accepted: ['{"next_steps": ["Ship"]}', '{"a": {}, "b": [{"nextSteps": 1}]}']
- code: empty-section
  contract: {required_sections: [Risks, Plan]}
  flagged: ["## «Risks»\n\n## Plan\nShip.", "## Risks", "## Risks\n_TODO_", "## Risks\n- TBD\n- TBD", "## Risks\n...", "## Risks\n<!-- later -->",
    "## Risks\n[Insert risks here]", "## Risks\nN/A", "## Risks\n---", "## Risks\n### Disk\n### Network", "## Risks\n### Disk\nTBD.", "## Risks\n&nbsp;",
    "## Risks\n| Risk | Remedy |\n|---|---|", "## Risks\n```\n```", "## Risks\nTODO: list the risks", "## Risks\nLorem ipsum dolor sit amet.", "## Risks\n[1]",
    "**Risks**\n\n**Plan**\n\nShip.", "## Risks\nThis section will be completed later.", "## Risks\n(to be determined)", "## Risks\n**TBD**", "## Risks\n-",
    "## Risks\nComing soon!", "## Risks\n<placeholder>", "## Risks\n\u200b", "## Risks\nRisks go here.", "## Risks\n| Risk |\n|---|\n| TBD |"]
  accepted: ["## Risks\nNone.", "## Risks\nNo known risks.", "## Risks\nThe owner is TBD, so the date may slip.", "## Risks\n- Disk", "## Risks\n```mermaid\ngraph LR\n```",
    "## Risks\n![map](risks.png)", "## Risks\n| Risk |\n|---|\n| Disk |", "## Risks\n**The disk may fill.**", "**Risks**\n\n**Disk**\n\nIt may fill.",
    "## Risks\nTodo items may be lost.", "## Risks\nN/A: nothing is stored.", "## Risks\n[The register](https://a.example)", "## Other\n\n## Risks\nDisk.",
    "## Risks\n> Disk may fill.", "## Risks\n42", "## Risks\n`disk_full`", "## Risks\n- TBD\n- Disk may fill."]
- code: duplicate-section
  contract: {required_sections: [Plan]}
  flagged: ["## Plan\na\n## «plan:»\nb", "## 1. Plan\na\n## 2. Plan\nb", "## Plan\na\n## Notes\nb\n## Notes\nc", "Plan\n---\na\n\n## Plan\nb",
    "**Plan**\n\nOne.\n\n**Plan**\n\nTwo.", "# A\n## Plan\na\n## B\nb\n## Plan\nc"]
  accepted: ["## Plan\na\n```\n## Plan\n```", "# Plan\n## Plan\na", "## Phase 1\na\n## Phase 2\nb", "## Plan\na\n## Plan B\nb",
    "## Plan\n**A**\n\n**Pros**\n\nx\n\n**B**\n\n**Pros**\n\ny", "## 2024 Plan\na\n## 2025 Plan\nb", "## 1.0\na\n## 2.0\nb", "## GET /a\na\n## GET /a/{id}\nb"]
- code: file-count
  contract: {file_count: 2}
  flagged: ["No files.", "### a.py\n```python\nx\n```", "```python\nx\n```\n```python\ny\n```", "### a.py\n```python\nx\n```\n### a.py\n```python\ny\n```",
    "### a.py\n```python\nx\n```\nRun `a.py`:\n```sh\npython a.py\n```", "### a.py\n```python\nx\n```\nOutput:\n```text\n1\n```", "We add a.py and b.py.",
    "```a.py\nx\n```\n```b.py\nx\n```\n```c.py\nx\n```", "### a.py\n```python\nx\n```\n### Node.js\n```js\ny\n```", "### a.py\n```python\nx\n```\n### b.py\nTo come.",
    "### a.py\n```python\nx\n```\nInstall from requirements.txt:\n```bash\npip install -r requirements.txt\n```",
    "### a.py\n```python\nx\n```\nSee example.com, e.g. v1.2:\n```json\n{}\n```"]
  accepted: ["```python title=\"a.py\"\nx\n```\n```js:src/b.js\ny\n```", "**a.py**\n```python\nx\n```\n`b.py`:\n```python\ny\n```",
    "File: a.py\n\n```python\nx\n```\nCreate `config.yaml`:\n```yaml\ny: 1\n```", "## 1. `Dockerfile`\n```\nFROM x\n```\n## 2. .env\n```sh\nA=1\n```",
    "### a/__init__.py\n```python\nx\n```\n### b/__init__.py\n```python\ny\n```", "### a.py\nThe entry point.\n```python\nx\n```\n### run.sh\n```bash\ny\n```\nThen:\n```bash\n./run.sh\n```",
    "```python a.py\nx\n```\n~~~python filename=b.py\ny\n~~~", "### README.md\n````md\n### c.py\n```python\nz\n```\n````\n### a.py\n```python\nx\n```",
    "1. `a.py`\n   ```python\n   x\n   ```\n2. `b.py`\n   ```python\n   y\n   ```", "### a.py\n```python\nx\n```\n### pkg/__init__.py\n```python\n```",
    "### main.zig\n```zig\nx\n```\n### go.mod\n```\ny\n```", "### app.py\n```python\nx\n```\n### tests/app.py\n```python\ny\n```"]
- {code: file-count, contract: {file_count: 0}, flagged: ["### a.py\n```python\nx\n```"], accepted: ["```sh\nls\n```"]}
- code: invalid-json
  contract: {response_format: json}
  flagged: ["", "{'a': 1}", "```json\n{}\n```", "Here: {}", "{} {}", '{"a": «Infinity»}', '{"a": 1} // note', '{"a": «True»}', '{"a": "x', '{"a": 01}', "{\"a\": \"x\ny\"}"]
  accepted: ["[]", " {\"a\": [1, {\"b\": null}]}\r\n", "42", '"NaN"', "\ufeff{}", '{"a": "\ud83d"}', '{"": {"": [[], {}]}}']
- code: invalid-json
  contract: {response_format: hybrid}
  flagged: ["Text.\n```json\n{\"a\": 1,}\n```", "```json\n{}\n```\n```JSON\n{a}\n```", "- Item\n  ```json\n  {\"a\": «NaN»}\n  ```", "```json\n```"]
  accepted: ["Only text.", "```js\n{a: 1}\n```", "> ```json\n> {\"a\":\n> 1}\n> ```", "```jsonc\n{} // x\n```"]
- code: invalid-json
  contract: {json_schema: {type: object, required: [a], properties: {a: {$ref: "#/$defs/n"}}, $defs: {n: {type: array, items: {type: integer}}}}}
  flagged: ['{"a": [1, «"x"»]}', "{}", '{"a": [«true»]}', "[]"]
  accepted: ['{"a": [1, 2]}']
- {code: invalid-json, contract: {response_format: markdown}, accepted: ["```json\n{a}\n```"]}
- code: no-structure
  contract: {completeness: true}
  flagged: ["Just text.", "```\n# Plan\n```", "- a\n- b"]
  accepted: ["**Plan**\n\nText.", "Plan\n----\nText."]
- code: no-steps
  contract: {completeness: true}
  flagged: ["# Plan\nIt should be good.", "## Risks\n1. Disk.\n2. Network.", "## Steps\nTBD", "## Steps\n1. TBD", "```\n1. Build\n2. Ship\n```", "## Goals\n- Speed\n- Safety",
    "# Plan\n## Assumptions\n- Rows have ids.\n## Risks\n- Disk.", "We will take steps."]
  accepted: ["1. Build it.\n2. Ship it.", "- [ ] Build it", "## Next steps\n- Importer\n- Release", "### Step 1: Build\nText.", "First, build it. Then ship it.",
    "## Work\n- Build the importer.\n- Deploy it.", "| Step | Owner |\n|---|---|\n| Build | Ana |", "## Rollout\nDeploy to one region, and watch it."]
- code: no-assumptions
  contract: {completeness: true}
  flagged: ["## Assumptions\n\n## Risks\nDisk.", "Power consumption is low.", "Assumptions: TBD", "```\n## Assumptions\nx\n```"]
  accepted: ["## Risks & Assumptions\nRows have ids.", "**Assumption:** rows have ids.", "This assumes one region.", "Key assumptions:\n- Rows have ids.",
    "| Assumption | Owner |\n|---|---|\n| Ids | Ana |"]
- code: no-risks
  contract: {completeness: true}
  flagged: ["Use an asterisk.", "It is a brisk plan.", "## Risks\nTBD", "A low-risk move."]
  accepted: ["## Risks and mitigations\n- Disk.", "The main risk is a full disk.", "## Failure modes\nThe disk fills.", "There is a risk that the disk fills.", "Risk 1: the disk fills."]
- code: domain-incomplete
  contract: {completeness: true}
  request: Write an incident response plan
  flagged: ["## Severity\nP1 is down.\n## Escalation\nPage the lead.\n## Roles\nThe IC leads.", "## Severity\n## Escalation\n## Roles\n## Templates"]
  accepted: ["## Severity\nP1 is down.\n## Escalation\nPage the lead.\n## Comms\nWe are on it.\n## RACI\nAna leads.",
    "P1 means down. If nobody answers, escalate to the manager. The Incident Commander leads. Post a status update."]
- code: domain-incomplete
  contract: {completeness: true}
  request: Write a Python script that renames photos
  flagged: ["It renames photos. Run it daily.", "```python\nprint(1)\n```"]
  accepted: ["```python\nprint(1)\n```\nRun it with Python.", "```python\nprint(1)\n```\n```sh\npython rename.py\n```"]
- code: domain-incomplete
  contract: {completeness: true}
  request: Design a REST API for orders
  flagged: ["`GET /orders` lists orders.", "## Endpoints\n`GET /orders`\n## Errors\n404 if missing."]
  accepted: ["`GET /orders` needs a bearer token, and gives 404 if there are none.", "| Method | Path |\n|---|---|\n| GET | /orders |\n\nErrors are JSON. Calls carry an API key."]
- code: domain-incomplete
  contract: {completeness: true}
  request: Plan how to migrate our customer data from MySQL to Postgres
  flagged: ["Copy the rows and verify the counts."]
  accepted: ["Backfill, verify the counts, and roll back on a mismatch."]
- {code: domain-incomplete, contract: {completeness: true}, request: "Design a cache for incidental API calls", accepted: ["Text."]}
- {code: domain-incomplete, contract: {completeness: true}, request: "Write a code review policy", accepted: ["Text."]}
- {code: domain-incomplete, contract: {completeness: true}, request: "Design an app that tracks bird migration", accepted: ["Text."]}
- {code: domain-incomplete, contract: {completeness: true}, request: "Create a loyalty program for a gym", accepted: ["Text."]}
- {code: domain-incomplete, contract: {completeness: true}, request: "Teachers create a class. Users provide a discount code.", accepted: ["Text."]}
- {code: domain-incomplete, contract: {completeness: true}, request: "Write a mentoring program for new hires", accepted: ["Text."]}
- {code: domain-incomplete, request: "Write an incident response plan", accepted: ["Text."]}

- code: unknown-file
  evidence: [{snippet: "class Order: ...", source: existing, ref: "file: shop/models.py"}]
  flagged:
    - "The Order in «[file: shop/model.py]» gets a status."
    - "The Order in «[file: models.py]» gets a status."
  accepted:
    - "The Order in [file: shop/models.py:12] gets a status."
    - "A new `shop/refunds.py` goes into [file: shop]."
- {code: empty-section, contract: {required_sections: [Links]}, accepted: ["## Links\n[The plan][p]\n\n[p]: plan.pdf"]}
