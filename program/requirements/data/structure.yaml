# What the headings, columns and fields of a document say about the statements under them. Entries are separated by
# commas, and compared in lower case without punctuation.

# A heading has a meaning when each of its parts has it, as in "Definitions, Acronyms and Abbreviations".
sections:
  # Nothing in these asks for anything.
  background: >-
    table of contents, contents, on this page, references, bibliography, sources, links, further reading, see also,
    related documents, applicable documents, attachments, comments, glossary, glossary of terms, definitions,
    definition of terms, terms, terminology, acronym, acronyms, abbreviations, key entities, revision history,
    version history, document history, change history, change log, changelog, change summary, document control,
    document information, metadata, approvals, sign off, distribution list, attendees, participants, authors,
    reviewers, contributors, team, team members, project team, contacts, acknowledgements, acknowledgments,
    purpose of this document, overview of document, document overview, document conventions, intended audience,
    reading suggestions, prior art, related work, competitors, competitive analysis, alternatives, alternative solutions,
    alternatives considered, considered alternatives, other options, options considered, considered options,
    describe alternatives you ve considered, rationale, drawbacks, rejected, rejected ideas, rejected alternatives,
    rejected options, code of conduct, is there an existing issue for this
  # These describe, and only a sentence with a verb such as "must" or "want" asks for something.
  description: >-
    checklist, preflight checklist, additional context, additional information, environment, screenshots, logs,
    steps to reproduce, current behavior, current behaviour, actual behavior, actual behaviour, workaround, workarounds,
    is your feature request related to a problem, is your feature request related to a problem please describe,
    stakeholders, personas, user personas, characteristics, user characteristics, user classes, risks, mitigations,
    open questions, unresolved questions, questions, open issues
  withdrawn: >-
    removed, removed requirements, removed features, deleted, deleted requirements, withdrawn, withdrawn requirements,
    dropped, dropped requirements, obsolete, obsolete requirements, superseded, superseded requirements,
    deprecated requirements, retired requirements, rejected requirements, cancelled, canceled
  assumption: assumptions, key assumptions, recorded assumptions
  criteria: acceptance criteria, acceptance criterion, acceptance scenarios, acceptance tests, acceptance, ac
  non_goal: >-
    out of scope, not in scope, non goals, non goal, nongoals, exclusions, not now, later, future work, deferred,
    future enhancements, future possibilities, future considerations
  constraint: constraints, technical constraints, design constraints, general constraints
  dependency: dependencies, external dependencies

# Within a role, an earlier name wins.
columns:
  id: >-
    requirement id, req id, req no, requirement no, requirement number, req number, issue key, story id, key, id,
    identifier, ticket, work item id, issue id, ref, no, nr, number, #
  text: >-
    requirement, requirements, requirement text, requirement description, requirement statement, functional requirement,
    user story, user stories, story, statement, description, text, details, need, body
  title: summary, title, feature, name, task name, card name, task, item, backlog item, subject, metric, attribute
  priority: priority, prio, moscow, moscow priority, importance, criticality
  status: status, state, resolution
  target: target, target value, threshold, limit, value, goal, sla, slo
  unit: unit, units
  rationale: rationale, requirement rationale, reason, why, why this priority, justification
  criteria: acceptance criteria, acceptance criterion, acceptance, accepted when, fit criterion, acceptance test
  # These tell of the entry or the document, and not of the system.
  about: >-
    author, authors, owner, assignee, reporter, reviewer, reviewers, approver, approved by, prepared by, created by,
    created, updated, last updated, last modified, date, start date, due date, version, revision, source, tags, labels,
    type, issue type, work item type, category, sprint, estimate, original estimate, remaining estimate, time spent,
    effort, points, story points, feature branch, feature name, branch, verification, verification method, baseline,
    current, migration, rfc pr, tracking issue

# A status or tag that takes an entry back.
withdrawn: >-
  won t do, wont do, won t fix, wont fix, wontfix, not planned, rejected, declined, cancelled, canceled, duplicate,
  removed, deleted, withdrawn, dropped, obsolete, superseded, deprecated, invalid, abandoned

# The kinds that ids name by their letters.
prefixes:
  functional: fr
  non_functional: nfr, sc
  constraint: con
  dependency: dep
  non_goal: ng
