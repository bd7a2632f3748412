# What the headings, columns and fields of a document say about the statements under them. Entries are separated by
# commas, and compared in lower case without punctuation.

# Each entry is a regular expression for a whole heading. A heading also has a meaning when each of its parts has it,
# as in "Definitions, Acronyms and Abbreviations".
sections:
  # Nothing in these asks for anything.
  background: >-
    (table of )?contents, on this page, references, bibliography, further reading, see also, footnotes,
    (related|applicable|reference) documents, (\w+ )?glossary( of .*)?, definitions?( of terms)?, terminology, acronyms?,
    vocabulary, (key|defined|domain) terms, (terms|words) (we use|used.*),
    abbreviations, key entities, (revision|version|document|change) (history|control|log|summary), changelog,
    document (information|overview|conventions|approvals?), (purpose|overview) of (this |the )?document,
    intended audience, reading suggestions, distribution list, attendees, acknowledge?ments, (project|core) team,
    prior art, related work, competitors, competitive \w+, drawbacks, rationale, rejected, code of conduct,
    (\w+ )?alternatives( we .*| considered)?, alternative (solutions|designs|approaches), (\w+ ){1,3}not (chosen|taken),
    (.*((option|idea|alternative|approache|design|solution|proposal|thing)s|what) .*|we |(also|considered (and|but)) )?(rejected|considered|discarded|ruled out|turned down|decided against|not (choose|pursue)d?),
    .*(option|idea|alternative|approache|design|solution|proposal)s .*(dropped|abandoned),
    (rejected|considered|discarded|abandoned|other) (option|idea|alternative|approache|design|solution|proposal)s,
    is there an existing issue.*
  # These describe, or else name a feature. Only a statement that is worded as a demand or a limit is taken as one.
  description: >-
    (\w+ )?checklist, additional (context|information), environment, (\w+ )?version, screenshots, logs,
    steps to reproduce, (current|actual) behaviou?r, workarounds?, is your feature request related to a problem.*,
    team( members)?, people, who .*involved, authors?, reviewers, approvals?, sign off, contributors, contacts, participants, stakeholders,
    (user )?(personas|characteristics|classes), risks, mitigations, (open |unresolved )?questions, open issues, faqs?,
    attachments, comments, links, sources, terms, metadata
  withdrawn: >-
    (removed|withdrawn|dropped|obsolete|superseded|deprecated|descoped)( (requirements|features|items|stories|(in|from|after|since) .*))?,
    (deleted|retired|rejected|cancell?ed|cut) (requirements|stories|features), cut (in|from) .*, no longer .*
  assumption: (\w+ )?assumptions
  criteria: acceptance( (criteria|criterion|scenarios|tests))?, acs?, scenarios
  non_goal: >-
    (\w+ )?(out of|not in) scope.*, non ?goals?, exclusions, later, deferred,
    not (now|wanted|included|including|doing|building|planned|needed|covered|in (this|the first) \w+|in v\d),
    what (we are|are we|we re) not \w+, (we )?(won t|will not) (do|build|include), outside (the |of )?scope, excluded,
    parking lot, (maybe|for) later, .*future (extensions|ideas|releases?|versions?),
    future (work|enhancements|possibilities|considerations|ideas)
  constraint: (\w+ )?constraints
  dependency: (\w+ )?dependencies

# In a formal specification, what stands under a heading that holds this only illustrates the requirements.
illustration: use[- ]?cases?\b|stimulus|\bexamples?\b|template|^appendix(?!.*requirements)

# Within a role, an earlier name wins.
columns:
  id: >-
    requirement id, req id, req no, requirement no, requirement number, req number, issue key, story id, key, id,
    identifier, ticket, work item id, issue id, ref, no, nr, number, #
  text: >-
    requirement, requirements, requirement text, requirement description, requirement statement, functional requirement,
    user story, user stories, story, i want to, i want, i can, statement, description, text, details, need, body
  actor: as a, as an, as a n
  title: summary, title, feature, name, task name, card name, task, item, backlog item, subject, metric, attribute
  priority: priority, prio, moscow, moscow priority, importance, criticality
  status: status, state, resolution
  target: target, target value, threshold, limit, value, goal, sla, slo
  included: in scope, scope, included, include
  unit: unit, units
  rationale: rationale, requirement rationale, reason, why, why this priority, justification, so that, so i can
  criteria: acceptance criteria, acceptance criterion, acceptance, accepted when, fit criterion, acceptance test
  # These tell of the entry or the document, and not of the system.
  about: >-
    author, authors, owner, assignee, reporter, reviewer, reviewers, approver, approved by, prepared by, created by,
    created, updated, last updated, last modified, date, start date, due date, version, revision, source, tags, labels,
    type, issue type, work item type, category, sprint, estimate, original estimate, remaining estimate, time spent,
    effort, points, story points, feature branch, feature name, branch, verification, verification method, baseline,
    current, actor, actors, primary actor, target release, migration, rfc pr, tracking issue

# A tag, a heading or the value of a field. It outranks the wording of the sentence.
tags:
  high: must, must have, must haves, high, highest, critical, blocker, essential, mandatory, urgent, p0, p1
  medium: should, should have, should haves, medium, med, normal, major, important, p2
  low: >-
    could, could have, could haves, nice to have, nice to haves, low, lowest, minor, trivial, optional, desirable,
    stretch, p3, p4
  non_goal: won t, won t have, wont, wont have, will not have, won t have this time, out of scope, deferred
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

# Plain lines that are headings even without any mark.
headings: >-
  must, should, could, won't, needs, uses, limits, wanted, not now, later, exclusions, purpose, problem,
  background, overview, summary, context, goals, goal, scope, in scope, out of scope, not in scope, non-goals,
  non goals, features, requirements, functional requirements, non-functional requirements, constraints, dependencies,
  assumptions, notes, open questions, must have, should have, could have, won't have, nice to have, performance,
  security, integrations, action items, decisions, attendees, agenda, references, glossary,
  why, requirements document, added requirements, modified requirements

# A line that ends on one of these is wrapped, not finished.
dangling: >-
  a, an, the, and, or, but, of, to, for, in, on, at, by, with, from, into, than, that, which, who, whose, is, are, be,
  been, was, were, has, have, must, shall, should, can, may, will, not, as, if, when, so, per, via, our, their, its,
  my, each, every, any, between, within, under, over, most, least, below, above, beyond, until

greetings: hi, hello, hey, dear, good morning, good afternoon, morning, greetings
sign_offs: >-
  thanks, thank you, many thanks, thanks again, thanks in advance, cheers, regards, best, best regards, kind regards,
  warm regards, best wishes, all the best, sincerely, yours sincerely, talk soon
