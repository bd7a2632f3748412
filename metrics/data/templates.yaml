# The contract that each type of document starts from. `description` tells a model when to choose the type, and
# `guidance` what each section is for. Sections stand in the order of `guidance`.
types:
  STATUS_METRIC:
    description: A current figure, or its trend.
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
    required_sections: [Overview, Components, Mechanisms, Main Flow, Failures and Risks]
    optional_sections: [Data Model, Interfaces, Sizing, Security, Alternatives, Rollout]
    forbidden_content: [implementation code, unverified performance claims]
    domain_terms: [component, interface, flow]
    guidance:
      Overview: Briefly, what the system does for whom, and the main design decision.
      Components: The fewest deployable parts of the software, each named for this system.
      Data Model: The database tables, each with its key and the columns that the requirements need.
      Mechanisms: How is each requirement implemented?
      Interfaces: The main API operations, each with what it returns or refuses.
      Main Flow: The one most important action from start to end, as the calls between the components, in a few words each.
      Sizing: The load and storage that the stated volumes lead to, with the arithmetic. Nothing, if none are stated.
      Failures and Risks: What is most likely to fail or go wrong in this system, and how it recovers.
      Security: The threats to this system's data, and the control for each.
      Alternatives: The main choices of technology, each with the other option that would also have worked.
      Rollout: In brief, who pilots the system first, and what must hold before everyone gets it.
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
      Steps: What to do, in order.
      Verification: How the result is confirmed.
      Related Policies: Other rules that bear on the request.
  KNOWLEDGE_QA:
    description: A fact, definition or explanation.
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

# What a section is for: the first entry with one of its `headings` words in the title applies. `task` is told to the
# writer where the type has no guidance. `form` is the shape that it is written in, and `design_form` its shape in a
# design. An optional section that takes `reasoning` is not asked of a small model.
roles:
  agent_outputs: {headings: [agent outputs, specialist outputs]}
  judge_check: {headings: [judge check]}
  sources: {headings: [data source, evidence, sources, references], task: What the answer rests on.}
  deliverable:
    headings: [synthesized final, synthesised final, final deliverable]
    task: The deliverable itself, complete and ready to use.
  components: {headings: [component], design_form: components, task: The few parts to build.}
  tables: {headings: [data model, schema, tables], design_form: tables, task: "The tables, each with its key."}
  mechanisms:
    headings: [mechanism]
    design_form: mechanisms
    task: For each requirement below, the technical mechanism that makes it hold, and where it lives.
  flow: {headings: [flow, sequence], form: steps, design_form: flow, task: "The main scenario, in order."}
  interfaces: {headings: [interface, api], design_form: operations, task: Each operation with its result.}
  sizing: {headings: [sizing, capacity], reasoning: true, task: "What the volumes lead to, with the arithmetic."}
  security: {headings: [security, threat], design_form: risks, reasoning: true, task: Each threat and its control.}
  risks:
    headings: [risk, blocker, failure, error handling]
    form: points
    design_form: risks
    task: What could go wrong, and the response.
  alternatives:
    headings: [alternative, trade-off, tradeoff]
    design_form: choices
    reasoning: true
    task: Each main choice, the option that was turned down, and why.
  lead: {headings: [overview, summary, introduction, purpose], task: "The main point, in brief."}
  progress: {headings: [completed, in progress, next step], form: points}
  steps: {headings: [step, procedure, how to, rollout], form: steps, task: "What is done, in order, and by whom."}
  assumptions: {headings: [assumption], form: points, task: What is taken for granted and should be confirmed.}
  files: {headings: [files], task: The files that were asked for.}
  groundwork: {task: "The first tasks, which all the others build on: create the design's tables, then set up its main component."}
  features: {task: "The tasks that build each requirement below, the way that its design says, each with its test."}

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
