# The contract that each type of request starts from.
types:
  STATUS_METRIC:
    response_format: hybrid
    required_sections: [Metric Overview, Current Value, Trend Analysis, Data Source]
    forbidden_content: [estimated values, document-based numbers, speculation about future values]
    domain_terms: [metric, value, trend]
  STATUS_SUMMARY:
    response_format: markdown
    required_sections: [Summary, Completed Items, In Progress, Blockers/Risks, Next Steps]
    forbidden_content: [estimated values, document-based numbers, assumed completion dates]
    domain_terms: [milestone, blocker, risk]
  DESIGN_ARCH:
    response_format: markdown
    required_sections: [Overview, Architecture, Components, Data Flow, Interfaces, Failure Handling, Security, Trade-offs]
    forbidden_content: [implementation code, unverified performance claims]
    domain_terms: [component, interface, flow]
  HOWTO_POLICY:
    response_format: markdown
    required_sections: [Overview, Prerequisites, Steps, Verification, Related Policies]
    forbidden_content: [unauthorized workarounds, policy exceptions without approval]
    domain_terms: [policy, approval, role]
  KNOWLEDGE_QA:
    response_format: markdown
    required_sections: [Answer, Evidence, Related Information]
    forbidden_content: [definitive claims without sources, speculation presented as fact]
    domain_terms: []

always_forbidden: [facts or figures without evidence, sensitive content]

# What a section is for. The first role with one of its `headings` words in the heading applies.
# `cues` are words that draw a passage to the section, `task` is told to the writer,
# and `absent` is said when no evidence concerns the section. With no evidence, a small model completes each of
# the `leads`. `one_for_each` asks for a point for each allowed term of a kind (`levels`, which end in a digit, or other
# `names`): the first and last take the first and last lead, and the rest the middle one. `closing` leads follow them.
# With `names_people`, the writer is told the names.
roles:
  agent_outputs:
    headings: [agent outputs, specialist outputs]
  judge_check:
    headings: [judge check]
  deliverable:
    headings: [synthesized final, synthesised final, final deliverable]
    task: The deliverable itself, complete and ready to use.
  sources:
    headings: [data source, evidence, sources, references]
    task: Which numbered evidence the answer rests on, and how far it goes.
  components:
    headings: [component]
  diagram:
    headings: [architecture, diagram]
    task: The architectural style and why it fits. Draw no diagram; one is added for you.
  flows:
    headings: [data flow, flow]
    task: The main scenarios, step by step, naming the components and the data.
  interfaces:
    headings: [interface, contracts, api]
    task: Each operation with its caller, input and result.
  failures:
    headings: [failure, error handling, resilience]
    task: What can fail in this system, what the user sees, and how it recovers.
  security:
    headings: [security, threat]
    task: The threats to this system's data, and the control for each.
  tradeoffs:
    headings: [trade-off, tradeoff, consideration, alternative]
    task: Each main choice, the alternative, and what the choice costs.
  lead:
    headings: [overview, summary, introduction, purpose]
    cues: [means, defined, define, measures, counts as, overall, is calculated, is the share, applies to]
    task: The answer or the main point, first and in brief.
  value:
    headings: [current value, value, answer]
    task: The direct answer.
    absent: This is unavailable, as no usable evidence gives it.
  trend:
    headings: [trend]
    cues: [up from, down from, rose, fell, risen, fallen, against, compared, before, previous, earlier, ago, last year,
           increased, decreased, dropped, climbed, improved, grew, higher than, lower than]
    task: How the figure has changed, only where the evidence gives an earlier one.
    absent: The trend is unavailable, as the evidence gives no separate earlier figure.
  blocked:
    headings: [blocker, risk, concern, issue]
    cues: [blocked, blocker, waiting, awaiting, delayed, late, risk, stalled, on hold, held up, failed, failing, overdue,
           stuck, stopped, halted, held, behind, slipped, cannot, missing, concern]
    task: What could go wrong, or is in the way.
    leads: ["There is a risk that ", "Another risk is that "]
    absent: The evidence names no blocker or risk.
  next:
    headings: [next step, upcoming, plan]
    cues: [next, planned, scheduled, not started, will, upcoming, due, to be, booked, to follow, follows, queued]
    task: What comes next.
    absent: The evidence names no next step.
  done:
    headings: [completed, done, finished]
    cues: [completed, complete, finished, done, closed, shipped, delivered, signed, launched, merged, live, installed,
           approved, released, have been, has been, passed, wrapped]
    absent: The evidence names no completed work.
  underway:
    headings: [in progress, ongoing]
    cues: [in progress, under way, underway, ongoing, being, so far, continues, started, running, in review]
    absent: The evidence names no work in progress.
  prerequisites:
    headings: [prerequisite, before you, eligibility]
    cues: [qualify, eligible, must have, must hold, must be, need, needs, required, requires, before, only, first]
    absent: The evidence names no prerequisite.
  verification:
    headings: [verification, verify, confirmation]
    cues: [confirms, confirmation, confirmed, verify, shows, appears, receive, notified, receipt, status, you get]
    absent: The evidence does not say how to confirm the result.
  related:
    headings: [related, see also, further]
    cues: [see also, is covered by, governed, separate policy, falls under]
    absent: The evidence holds nothing further on this.
  steps:
    headings: [step, procedure, how to, rollout]
    task: What people do when they use it, in order, and who does each.
    leads: ["First, the ", "Next, the ", "Then the ", "Afterwards, the "]
    absent: The evidence does not give the steps.
  assumptions:
    headings: [assumption]
    task: What is taken for granted and should be confirmed.
    leads: ["We assume that ", "We also assume that "]
  severity:
    headings: [severity, severities]
    task: The impact on customers that defines each level, from the worst down, with an example.
    one_for_each: levels
    leads: ["{label} is the most severe: the service is down for ",
            "{label} is serious: the service is degraded, and some customers cannot ",
            "{label} is the least severe: customers can do their work, but there is a minor "]
  escalation:
    headings: [escalation]
    task: Who is told first at each level, how urgently, and who is next if they do not respond.
    one_for_each: levels
    names_people: true
    leads: ["For {label}, immediately page the ", "For {label}, notify the ",
            "For {label}, open a ticket, to be handled during "]
    closing: ["If the person paged does not answer, call the "]
  messages:
    headings: [template]
    task: The full message to send to customers, with [service], [impact] and [time] as blanks.
    leads: ["First notice: We are investigating [impact] on [service], and ",
            "Update: We have found the cause of [impact], and ", "Resolved: As of [time], [service] is "]
  people:
    headings: [role, raci]
    task: What each role does while the work goes on.
    one_for_each: names
    leads: ["The job of the {label} is to "]
  files:
    headings: [files]

# A passage that no cue places goes to the first of these roles that the contract has.
default_roles: [value, steps, underway]

# What the guardian asks for, by gate. Any other failure asks only for REGENERATE_DRAFT.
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
