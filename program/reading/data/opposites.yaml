# What cannot hold together. Patterns are regular expressions over whole words of lower-case text.

# Written as <<name>> below.
shorthands:
  "no": |-
    (?:no|zero|without(?: an?y?)?|(?:not|never|\w+n't|cannot) (?:use|have|need|require|keep|store|hold|make|send|set|collect|rely on|depend on)s?(?: an?y?| the)?)
  database: postgres\w*|mysql|mariadb|sqlite|mongo(?:db)?|oracle|sql server|dynamodb|cassandra|firestore|supabase|database|db
  cloud: aws|azure|gcp|google cloud|amazon \w+|s3|heroku|firebase|vercel|dynamodb|cloud|saas
  kept: keeps?|kept|stor(?:e|es|ed)|h[eo]lds?|sav(?:e|es|ed)|lives?|maintain(?:s|ed)?|track(?:s|ed)?|persist(?:s|ed)?|remember(?:s|ed)?|cache[sd]?|written|writes?

# A `rule` sets a property of the product, or of the part that is its subject; a `breach` goes against it.
# Neither counts where it is denied, or where `unless` is found.
opposites:
  - reason: A stateless service keeps no session on the server
    rule: stateless | <<no>> (?:server[- ]side |user |session )?(?:state|sessions?)
    breach: |-
      stateful | (?:server[- ]side|sticky|in-memory) (?:user )?sessions? | session (?:store|affinity|state) |
      (?:sessions?|carts?|baskets?|state) (?:\w+ ){0,6}(?:server|memory|ram|node|instance)s? | (?:<<kept>>) (?:\w+ ){1,4}in (?:the|a) session |
      (?:server|node|instance|service|api|backend|worker|it)s? (?:\w+ ){0,2}(?:<<kept>>) (?:[\w'-]+ ){0,5}(?:sessions?|state) |
      (?:user|login) sessions? (?:\w+ ){1,2}(?:<<kept>>)
    unless: client | browser | cookies? | tokens? | jwts? | redis | external | shared | database | (?:gym|training|therapy|class) sessions?
  - reason: One rules out a database and the other uses one
    rule: <<no>> (?:\w+ )?(?:database|db)s? | no-db | database-(?:free|less)
    breach: <<database>> | requires[- ]persistence | sql (?:tables?|quer\w+)
    unless: no (?:new|extra|additional|separate|second|direct) | (?:database|db) (?:changes?|migrations?|access|admin\w*)
  - reason: What is held only in memory is not kept
    rule: |-
      in[- ]memory only | only in memory | (?:everything|all data) (?:\w+ ){1,2}in memory | in-memory storage only | <<no>> (?:data )?(?:persistence|persistent \w+) |
      (?:nothing|no data) (?:is|may be|must be|gets) (?:ever )?(?:stored|saved|persisted|written to disk) | writes? nothing to disk |
      (?:not|never) (?:persist|write)s? (?:any ?\w* )?(?:to disk|data)
    breach: |-
      <<database>> | (?:to|on) (?:the )?disk | persist(?:s|ed|ent|ence)? | (?:survives?|across|after|between) (?:an? )?(?:\w+ )?(?:restart|reboot)s? |
      (?:saved|written|stored) (?:to|in) an? (?:\w+ )?file
    unless: lost | cleared | discarded | reset | empty
  - reason: A product for one user cannot serve several users or tenants
    rule: |-
      single[- ](?:user|tenant|player)(?! (?:can|may|must|id|account|mode)) | for (?:just |only )?(?:one|a single) (?:user|person) |
      only (?:ever )?(?:one|a single) (?:user|person)(?:$| will) | <<no>> (?:multi[- ]?(?:user|tenan\w+|player))
    breach: |-
      multi[- ]?(?:user|tenant|tenancy|player) | (?:multiple|several|many|concurrent|simultaneous|other) (?:users|tenants|organi[sz]ations|players|people|companies|teams|accounts) |
      (?:each|per|every) tenant | tenants | co-op | team ?(?:mates|members) | collaborat\w+ | invite
  - reason: One rules out the network and the other needs it
    rule: |-
      <<no>> (?:(?:external|outbound|internet|network) )*(?:network|internet|connection|connectivity)(?! (?:errors?|failures?|pool|string|limit)) |
      (?:fully|entirely|completely|only|always|works?|runs?|operates?|functions?|usable|available) offline | offline[- ]only | air[- ]gapped |
      (?:not|never) (?:access|connect to|contact|call)(?:es|s)? (?:the |any )?(?:internet|network|external \w+)
    breach: |-
      (?:cloud|remote|external|third-party|online|web|hosted|public) (?:\w+ )?(?:api|service|server|model|endpoint)s? | (?:over|from|via) the (?:internet|network|web) |
      (?:requires?|needs?) (?:an? )?(?:\w+ )?(?:internet|network|connection) | (?:internet|network) (?:connection|access) is (?:always )?required |
      always[- ]online | (?:checks?|looks? up|syncs?|search\w*) (?:\w+ ){0,3}online | online[- ]only | (?:fetch|stream|load|validat|call|quer|download)\w* (?:\w+ ){0,4}(?:server|cloud) | openai | (?:to|from|in|on) (?:the )?(?:<<cloud>>)
    unless: |-
      (?:when|once|if|whenever|while|as soon as) (?:[\w']+ ){0,5}(?:online|connect\w+|network|signal|available|returns) | reconnect\w* | later | optional\w*
  - reason: One keeps everything on the owner's machines and the other uses someone else's
    rule: |-
      on[- ]prem(?:ises?)? | self[- ]hosted | (?:in|on) our own (?:data cent\w+|servers?|hardware) | <<no>> (?:public )?cloud | local[- ]only |
      (?:only (?:on|in)|never leaves?|not leave|(?:stays?|remains?) on) (?:the|our|their) (?:[\w']+ )?(?:device|machine|phone|console|network|premises|laptop) |
      (?:locally|on[- ]device) only | only locally
    breach: (?:on|in|to|uses?|via|with|calls?) (?:an? |the |our )?(?:public )?(?:<<cloud>>) | cloud[- ](?:hosted|based|only) | uploaded to (?:an? |the |our )?server
    unless: private cloud | either
  - reason: One rules out accounts and the other needs them
    rule: <<no>> (?:user )?(?:accounts?|log-?ins?|sign-?(?:ins?|ups?)|authentication|registration|logging in|signing in)(?=$|,| (?:or|and|at all|is|are|required|needed))
    breach: |-
      (?:must|have to|has to|need to|users?|customers?|members?) (?:can )?(?:log ?in|sign (?:in|up)|register|authenticate|create an account) |
      (?:reset|change|enter)s? (?:their|a) password | (?:log-?in|sign-?in|an account|authentication) is required
    unless: (?:can|may) .{2,60} without | required (?:to|for) | needed (?:to|for) | admin\w* | staff
  - reason: What is open to all needs no sign-in
    rule: ^the (?:site|website|app|api|service|portal) (?:is|must be) (?:\w+ly )?public
    breach: ^the (?:site|website|app|api|service|portal) requires? (?:an? )?(?:log-?in|sign-?in|account|authentication)$
  - reason: What is anonymous cannot name its author
    rule: (?:is|are|be|stays?|remains?) (?:\w+ly )?anonymous | anonymously
    breach: |-
      (?:name|identity|email|id)(?: address)? of (?:the|each) \w+ | \w+'s (?:full )?(?:name|identity|email) | who (?:wrote|submitted|sent|voted|gave|cast) |
      (?:linked|tied|attributed) to (?:the|a|their) | (?:shows?|records?|includes?|stores?) (?:the |their )?(?:full )?names?
    unless: (?:can|may) (?:\w+ ){1,3}anonymous(?:ly)? | optional\w* | choose
  - reason: One rules out personal data and the other collects it
    rule: <<no>> (?:personal (?:data|information)|pii)(?! (?:in|to|leaves?|may leave|appears?))
    breach: (?:<<kept>>|collects?|records?) (?:[\w',]+ ){0,5}(?:email address|phone number|date of birth|home address|full name)(?:es|s)?
  - reason: One rules out tracking and the other tracks
    rule: <<no>> (?:user |usage )?(?:telemetry|analytics|tracking)(?=$|,| (?:or|and|of any|at all|is|data))
    breach: telemetry | google analytics | mixpanel | (?:sends?|collects?|reports?) (?:\w+ )?usage (?:data|statistics|metrics) | usage \w+ (?:is|are) (?:sent|collected)
  - reason: One says it is free and the other charges for it
    rule: |-
      (?:is|are|be) (?:\w+ly )?free(?: of charge| to (?:use|read|play)| for (?:all|every)\w*(?: users)?)?$ | <<no>> (?:fees|charges|microtransactions|in-app purchases|paid \w+)
    breach: paywall | (?:monthly|annual|subscription) (?:fee|subscription) | paid (?:plan|subscription|tier) | real money | (?:pay|costs?|charged) figure\d+x
  - reason: One leaves no step to a person and the other waits for one
    rule: |-
      (?:approved|published|accepted|processed) (?:automatically|immediately|instantly) | automatically (?:approved|published|accepted) |
      <<no>> (?:human|manual) (?:step|review|approval|intervention) | without (?:any )?(?:review|approval|moderation)
    breach: |-
      (?:waits? for|needs?|requires?) (?:[\w']+ ){0,3}(?:approval|review|sign-off) | manually (?:approved|reviewed) | (?:approved|reviewed) (?:manually|by) |
      (?:approves?|reviews?) (?:each|every|all)
    unless: figure\d+x
  - reason: What is deleted for good cannot be restored
    rule: (?:deleted|removed|gone|erased) (?:permanently|for good) | permanently (?:deleted|removed|erased) | deletion is (?:permanent|final|irreversible)
    breach: (?:restore|recover|undelete)s? (?:\w+ )?deleted | deleted \w+ can be (?:restored|recovered)
    unless: figure\d+x
  - reason: A monolith is not a set of services
    rule: monolith(?:ic)? | single (?:binary|deployable|process)
    breach: micro-?services?
  - reason: One has no server and the other needs one
    rule: peer[- ]to[- ]peer | <<no>> (?:central )?(?:servers?|backend)(?=$|,| (?:involved|at all|is|or|and)) | (?:entirely|only) in the browser | static site
    breach: (?:dedicated|central|our|backend) server | server[- ]side | on the server
  - reason: One has no graphical interface and the other needs one
    rule: (?:command[- ]line|cli|terminal|api)[- ]only | <<no>> (?:gui|ui|graphical (?:user )?interface|user interface) | headless
    breach: |-
      gui | (?:web|graphical) (?:ui|interface|dashboard) | drag(?: and |-and-)drop | clicks? (?:a|the)
  - reason: One rules out outside code and the other depends on some
    rule: <<no>> (?:external|third[- ]party) (?:dependencies|libraries|packages) | (?:only the standard library|standard library only)
    breach: (?:uses?|requires?|depends on|built (?:on|with)) (?:the )?(?:\w+ (?:library|package|framework)|react|django|flask|numpy|pandas)
    unless: uses? the standard library$
  - reason: One rules out outside services and the other uses one
    rule: <<no>> (?:external|third[- ]party) (?:services?|apis?|providers?|integrations?)
    breach: (?:external|third[- ]party|cloud) (?:\w+ )?(?:service|api|provider)s? | stripe | paypal | twilio | sendgrid | auth0 | okta | openai | google maps
  - reason: One allows only open source and the other names a closed product
    rule: (?:be|is|are|only) open[- ]source
    breach: proprietary | closed[- ]source | sql server | oracle
  - reason: What is end-to-end encrypted cannot be read on the server
    rule: end[- ]to[- ]end encrypt\w+ | encrypted end[- ]to[- ]end
    breach: (?:server|admin|administrator|moderator|support|staff)s? (?:\w+ ){0,2}(?:read|scan|search|index|view)(?:e?s)?
  - reason: A hashed password cannot be read back
    rule: passwords? (?:\w+ ){1,4}(?:hashed|hashes) | hash(?:es)? (?:all )?passwords
    breach: passwords? (?:\w+ ){1,4}(?:plain|clear) ?text | (?:view|see|recover|retrieve|email)s? (?:[\w']+ ){0,3}(?:current|original|existing|forgotten) password
  - reason: One encrypts all traffic and the other sends some in the clear
    rule: (?:https|tls) only | only (?:over |via )?(?:https|tls) | (?:all|every) (?:\w+ ){1,5}(?:https|tls|encrypted in transit)
    breach: (?:plain|unencrypted|over) (?:http|ftp) | telnet
    unless: redirect\w*
  - reason: One leaves out a mobile app and the other asks for one
    rule: <<no>> (?:native )?(?:mobile|native|phone) (?:apps?|applications?|version) | (?:web|desktop|browser)[- ]only
    breach: (?:ios|android|iphone|native|mobile) (?:apps?|applications?) | app store | google play
  - reason: One leaves out payment and the other takes it
    rule: |-
      ^no (?:online |card )?payments?(?: processing)?$
    breach: pays? (?:\w+ ){0,3}(?:online|by (?:credit )?card|with (?:a )?(?:credit )?card|at checkout) | stripe | paypal | adyen
    unless: desk | counter | in person | door | arrival
  - reason: One leaves out other languages and the other asks for one
    rule: ^no (?:locali[sz]ation|translations?|internationali[sz]ation|(?:other|multiple) languages|multi-?language|multilingual) | english[- ]only
    breach: multilingual | (?:in|to|into|and|supports?) (?:french|spanish|german|italian|portuguese|japanese|chinese|arabic|dutch|korean)
  - reason: One leaves out offline use and the other asks for it
    rule: |-
      ^no offline(?: mode| use| access)?$ | online[- ]only
    breach: offline | <<no>> (?:internet|network|connection|signal)
    unless: error | warning | message | banner

# One thing takes one of these. A slash joins the names of one option.
one_of:
  visibility: public, private/confidential
  direction: ascending, descending
  sorting: newest/latest, oldest, alphabetical/alphabetically
  control: automatic, manual
  timing: synchronous/synchronously, asynchronous/asynchronously
  frequency: realtime/immediately/instantly, hourly, daily/nightly/overnight, weekly, monthly, quarterly, annually/yearly
  inclusion: including/inclusive, excluding/exclusive
  colour: red, blue, green, yellow/amber, orange, purple, grey/gray, black, white
  database: postgres, mysql, mariadb, sqlite, mongodb, oracle, sqlserver, dynamodb, cassandra
  zone: utc/gmt, localtime
  consistency: strong/strongly, eventual/eventually
  licence: mit, gpl, agpl, apache, proprietary

# One thing may take several of these, unless a statement says "only", or both name the default.
any_of:
  language: english, french, spanish, german, italian, portuguese, dutch, japanese, chinese, korean, arabic, hindi
  platform: ios, android, windows, macos, linux
  device: desktop, mobile/phone, tablet
  browser: chrome, firefox, safari, edge, ie11
  region: eu/germany/france/ireland/frankfurt, usa/virginia/california/oregon, uk/london, canada, australia, china, india, singapore
  hosting: aws, azure, gcp, onprem
  code: python, java, rust, typescript, javascript, kotlin, ruby, php, c#, c++, golang
  format: json, xml, csv, pdf, xlsx/excel, docx, yaml, png, jpeg/jpg
  currency: eur/euro, usd/dollar, gbp/pound/sterling, yen
  units: metric/metres/kilometres/celsius, imperial/feet/inches/miles/fahrenheit
  payment: stripe, adyen, paypal, braintree
  tender: cash, card, cheque
  channel: email, sms, push, paper
  login: okta/sso/saml, password
  addressing: ipv4, ipv6
  theme: dark, light
  protocol: rest, graphql, grpc, soap
