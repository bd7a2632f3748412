# The English by which wrapped lines, unmarked headings and lead-ins are told apart. Each entry is a list of words separated by spaces or commas.

# A line that ends on one of these is wrapped, not finished.
dangling: >-
  a an the and or but of to for in on at by with from into than that which who whose is are be been was were has have
  must shall should can may will not as if when so per via our their its my each every any between within under over
  most least below above beyond until

modals: must shall should can cannot can't could may will won't would mustn't shouldn't

# Verbs that start a requirement and are seldom nouns.
verbs: >-
  accept activate add adjust allow analyse analyze annotate apply approve assign attach authenticate be browse
  calculate cancel choose collect compare comply compute configure confirm connect convert create deactivate decline
  decrypt define delete deliver deny detect disable edit enable encrypt enrol enroll enter expire extend fetch find
  follow forward generate get give hide include increment inform integrate invite join keep leave let lock make manage
  modify move notify open pay perform pick prevent print provide publish raise read receive recover redeem reject
  remind remove rename renew reopen reorder reply reschedule resend reserve reset resolve respond restore resume
  retain retrieve retry revoke rotate run save see select send show submit subscribe suggest suspend take tell
  translate unlock earn ingest nominate override moderate rebook reassign redact escalate acknowledge suppress
  attend borrow collaborate compose correct customise customize discover draw duplicate identify lend listen organise
  organize produce refresh replace require sell unpublish unsubscribe validate verify warn withdraw write

# Verbs that are nouns as often ("reports", "order totals"), so they need an object that is plainly one.
noun_verbs: >-
  crop mute page weigh pack ship label mask rank score bill chat hand ask count tap redirect
  access alert archive ban block book build buy call capture change charge check clear close comment complete copy
  display download draft email export file filter flag group handle hold import issue link list load log mark merge
  message monitor offer order pause pin plan play post process rate record refund register report request return
  review scan schedule search serve set share sign sort split start stop store support swap sync tag text track
  transfer update upload use view vote work

# A nested entry that opens with one of these goes on from the entry above.
conditions: if when whenever unless until before after once while provided except because so within only without

prepositions: of to for in on at by with from into than as per via about over under
# What a product is called when its name is not used.
products: >-
  system app application tool service platform site website portal product software api dashboard bot program game
  pipeline library solution shop tracker cli server store script plugin extension crm
  chatbot marketplace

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

# Function words, for telling English from other languages in Latin script.
english: >-
  the and of to is are be must should can shall will with for that it we our not have has an each when their by from
foreign: >-
  der das und nicht muss müssen soll sollen können kann eine ein einen mit für ist sind werden wird wir auf von zu dem
  le les des une est sont doit doivent peut peuvent pour avec dans nous pas du et qui sur être
  el los las una debe deben puede pueden para con por que del y se ser
  os uma deve devem pode podem não em com são
  il gli di che è devono può possono della essere
  het een moet moeten kunnen niet voor zijn worden
  och att ska är inte för som på
  się nie musi może jest oraz
  bir ve için ile yang dan untuk harus dapat
