# The contract that each type of document starts from. `description` tells a model when to choose the type, and
# `guidance` what each section is for. Sections stand in the order of `guidance`.
types:
  STATUS_METRIC:
    description: A measured figure as it stands now, or its trend.
    response_format: hybrid
    required_sections: [Current Value, Data Source]
    optional_sections: [Metric Overview, Trend Analysis]
    forbidden_content: [estimated values, document-based numbers, speculation about future values]
    domain_terms: [metric, value, trend]
    guidance:
      Metric Overview: What the metric means and covers.
      Current Value: The figure that was asked for, and its parts.
      Trend Analysis: How the figure has changed, only where the evidence gives an earlier one.
      Data Source: Where the figures come from.
  STATUS_SUMMARY:
    description: How some work is going - done, in progress, blocked and next.
    response_format: markdown
    required_sections: [Summary]
    optional_sections: [Completed Items, In Progress, Blockers/Risks, Next Steps]
    forbidden_content: [estimated values, document-based numbers, assumed completion dates]
    domain_terms: [milestone, blocker, risk]
    guidance:
      Summary: Where the work stands, in brief.
      Completed Items: What is finished.
      In Progress: What is under way now.
      Blockers/Risks: What is blocked, late or at risk.
      Next Steps: What is planned and has not begun.
  DESIGN_ARCH:
    description: A design for something to be built or changed.
    response_format: markdown
    required_sections: [Main Decisions, Architecture, Failures and Risks]
    optional_sections: [Data Model, Interfaces, Alternatives, Testing and Rollout, Assumptions]
    forbidden_content: [implementation code, unverified performance claims]
    domain_terms: [component, interface, flow]
    guidance:
      Main Decisions: >-
        Two sentences on what is built and for whom, then a numbered list of the few decisions that shape it, each
        with its reason.
      Architecture: >-
        The parts, what each owns, its technology and where it runs, with one small Mermaid diagram. The routine
        requirements and access control, in brief.
      Data Model: What is stored, as a table of entities with the fields that the domain needs, their keys and constraints.
      Interfaces: The main operations, each by its route, command or file format, with what it gives or refuses.
      Failures and Risks: A table of the few things most likely to go wrong, in running or in delivery, with the response.
      Alternatives: The two or three serious options that were turned down, and why, in a line each.
      Testing and Rollout: The few tests that would show that the hard parts work, then the steps of delivery against any deadline, with migration, approvals and the way back.
      Assumptions: >-
        What the author should confirm, weightiest first: each point in the request that conflicts with another or is
        unrealistic, with your recommendation; your proposed answer to each open question; and what you took for
        granted. The sources that begin "Assumed" are guesses that the reader has not seen. State and cite only those
        that the design rests on, and pass over the rest in silence.
  DESIGN_SKETCH:
    description: What a small model writes in place of a design.
    response_format: markdown
    required_sections: [Components, Data, Main Flow, Decisions to Make]
  HOWTO_POLICY:
    description: The steps to do something, or what the rules allow.
    response_format: markdown
    required_sections: [Overview]
    optional_sections: [Prerequisites, Steps, Verification, Related Policies]
    forbidden_content: [unauthorized workarounds, policy exceptions without approval]
    domain_terms: [policy, approval, role]
    guidance:
      Overview: The answer or the main rule, in brief.
      Prerequisites: What must be true before starting.
      Steps: What to do, as a numbered list.
      Verification: How the result is confirmed.
      Related Policies: Other rules that bear on the request.
  KNOWLEDGE_QA:
    description: A fact, definition or explanation, or a figure that is fixed by a rule, such as a fee, limit or target.
    response_format: markdown
    required_sections: [Answer, Evidence]
    optional_sections: [Related Information]
    forbidden_content: [definitive claims without sources, speculation presented as fact]
    domain_terms: []
    guidance:
      Answer: The direct and full answer.
      Evidence: What the answer rests on.
      Related Information: What else the asker needs to know.
  TASK_PLAN:
    description: The tasks that build a design. Only `plan` writes it.
    response_format: markdown
    required_sections: [Tasks]

always_forbidden: [facts or figures without evidence, sensitive content]

# What a section is for. A role applies to a title that is one of its `titles`, or holds one of its `headings` words.
# `task` is told to the writer where the type has no guidance. Code writes the first three.
roles:
  agent_outputs: {headings: [agent outputs, specialist outputs]}
  judge_check: {headings: [judge check]}
  sources: {titles: [data source, data sources, evidence, sources, references]}
  deliverable:
    headings: [synthesized final, synthesised final, final deliverable]
    task: The deliverable itself, complete and ready to use.
  existing:
    titles: [changes to the existing system]
    task: >-
      Sources of the kind `existing` show the system as it is today. Build on it, in its own names and conventions. Say
      here what is new, what changes and what stays, file by file, and how stored data and callers are migrated. In
      every section, name a file or folder that exists only as its citation, such as [file: shop/models.py]. Put the
      path of a new file in backticks, and call it new. Claim nothing about code that you were not shown.
  progress: {headings: [next step]}
  risks: {headings: [risk, failure, error handling], task: "A list of what could go wrong, each with the response."}
  steps: {headings: [step, procedure, how to, rollout], task: "A numbered list of what is done, and by whom."}
  assumptions: {headings: [assumption], task: A list of what is taken for granted and should be confirmed.}
  files: {titles: [files], task: "Each file that was asked for, as its name in bold and then one fenced block."}

# What an attempt's findings call for, by gate. Any other failure asks only for REGENERATE_DRAFT.
actions:
  ADD_REQUIRED_SECTIONS: [missing-section, empty-section, no-structure, no-steps, no-assumptions, no-risks,
                          domain-incomplete, file-count]
  REMOVE_FORBIDDEN_CONTENT: [forbidden-content, forbidden-term, term-not-allowed, greeting, secret, pipeline-leak,
                             non-goal-violated, decision-violated]
  ADD_EVIDENCE_REFERENCES: [uncited-number, unsupported-number, unknown-citation, wrong-source, requirement-uncovered]
  USE_DOMAIN_TERMS: [domain-terms-unused]
  FIX_JSON_FORMAT: [invalid-json]

# The council's specialists, unless the settings name others, and what each looks after.
specialists:
  architect: the structure, and who is responsible for what
  data engineer: what is recorded and measured, and where it is kept
  researcher: established practice, and what is still unknown
  optimiser: what can be made simpler, quicker or cheaper
