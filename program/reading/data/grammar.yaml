# The English by which wrapped lines, unmarked headings and lead-ins are told apart. Each entry is a list of words separated by spaces or commas.

# A line that ends on one of these is wrapped, not finished.
dangling: >-
  a an the and or but of to for in on at by with from into than that which who whose is are be been was were has have
  must shall should can may will not as if when so per via our their its my each every any between within under over
  most least below above beyond until

modals: must shall should can cannot can't could may will won't would mustn't shouldn't

# Plain lines that are headings even without any mark.
headings: >-
  must, should, could, won't, needs, uses, limits, wanted, not now, later, exclusions, purpose, problem,
  background, overview, summary, context, goals, goal, scope, in scope, out of scope, not in scope, non-goals,
  non goals, features, requirements, functional requirements, non-functional requirements, constraints, dependencies,
  assumptions, notes, open questions, must have, should have, could have, won't have, nice to have, performance,
  security, integrations, action items, decisions, attendees, agenda, references, glossary,
  why, requirements document, added requirements, modified requirements

greetings: hi, hello, hey, dear, good morning, good afternoon, morning, greetings
sign_offs: >-
  thanks, thank you, many thanks, thanks again, thanks in advance, cheers, regards, best, best regards, kind regards,
  warm regards, best wishes, all the best, sincerely, yours sincerely, talk soon
