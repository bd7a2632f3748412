# How a statement is filed without a language model. Each cue that is found adds its weight, once, to its kind;
# the encoder's log-odds (about -4 to 4) are added to that. `words` is a regular expression over whole words.

# Background and non-goals start behind, because a requirement filed there is lost.
prior: {functional: 0.8, non_functional: 0, constraint: -0.3, dependency: -0.3, non_goal: -6, background: -1.8}

cues:
  functional:
    - weight: 2
      words: |-
        as an? [\w -]{2,40},? i | (?:allows?|lets?|enables?|permits?) (?:\w+ ){1,4}to | (?:should|must|shall|will) let \w+ |
        (?:be|is|are) able to |
        ^(?:\w+ ){1,3}(?:can|cannot|can't|may) (?!not (?:leave|exceed)|be |spend|cost|wait|handle|exceed)\w+ |
        ^only (?:\w+ ){1,4}(?:can|may) | ^(?:when|whenever|if|once|after|on|upon) [^,]{3,120}, \w+
    # What a role may not do is behaviour, though it sounds like a regulation.
    - weight: 4
      words: |-
        ^(?:\w+ )?(?:\w+(?:er|or|ant|ent|ee|ian)s|guests|admins|interns|staff) (?:(?:must|shall|should|may) (?:not|never)|cannot|can't)
        [ ](?!be (?!able|allowed)|exceed|leave|use|wait|need|have to)\w+
    - weight: 1.2
      words: |-
        (?:^|(?:shall|must|should|will|can|to) (?:automatically |also )?)(?:add|create|delete|remove|edit|update|show|
        display|list|send|notify|remind|export|import|print|search|filter|sort|record|calculate|generate|assign|book|
        cancel|upload|download|view|see|select|enter|submit|approve|track|flag|mark|share|save|prompt|alert|email|pay)
    - weight: 3
      words: |-
        ^(?:please |(?:can|could) you |let's )?(?:build|make|create|write|develop|design) (?:me |us )?an? |
        ^(?:we|i)(?: need| want| would like|'d like) (?:to (?:build|make|create) )?an? (?:[\w-]+ ){0,4}(?:app|
        application|tool|system|site|website|service|portal|platform|way|bot|dashboard|shop)

  non_functional:
    - weight: 2
      words: |-
        (?:within|under|below|in|less than|more than|exceed|most|than) (?:[\d.,]+|half an?|an?|one|two|three|five|ten)
        [ ]?(?:ms|milliseconds?|s|secs?|seconds?) | p9\d | percentile | latency | throughput | response times? | uptime |
        downtime | availability (?:of|must|shall|should|target|is) | 9\d(?:\.\d+)? ?% | 24 ?[/x] ?7 | concurrent(?:ly)? |
        simultaneous(?:ly)? | (?:requests|transactions|events|messages|queries) (?:per|a|an|each) (?:second|minute|hour) |
        rp[os] | rto | fps | frames per second | (?:memory|cpu|battery) (?:use|usage|footprint|drain) | mtbf
    - weight: 2
      words: |-
        fast | quick(?:ly)? | snappy | responsive | performan(?:t|ce) | scal(?:e|es|able|ability) | reliab(?:le|ility) |
        robust | resilient | secure(?:ly)? | (?:un)?encrypt\w* | hashed | tls | https | easy | easily | intuitive |
        (?:user|mobile)-friendly | usab(?:le|ility) | accessib(?:le|ility) | screen readers? | wcag | maintainab(?:le|ility) |
        portab(?:le|ility) | look and feel | attractive | appealing | test coverage | fail ?over | fault[- ]toleran\w+ |
        highly available | (?:without|no|minimal|little) (?:any )?training | recover\w* from | data loss | crash\w* |
        backed up | backups? | unauthori[sz]ed | locali[sz]\w+ | stateless
    # An action with a deadline in seconds is about the deadline.
    - weight: 2.5
      words: (?:within|in under|in less than) [\d.,]+ ?(?:ms|s|secs?|seconds?)\.?$
    - weight: 1.2
      words: |-
        (?:shall|must|should|will|has to|needs to) (?:be|feel|look|appear|stay|remain) (?!able|\w+ed\b|sent|shown)\w+ |
        (?:handle|cope with|sustain|withstand|survive|tolerate) | \d+ ?% of | (?:works?|run|runs|operate) (?:on|in|offline) |
        browsers?

  constraint:
    - weight: 3.5
      words: |-
        compl(?:y|ies|iant|iance) | conforms? to | adheres? to | in accordance with | gdpr | hipaa | pci(?:[- ]dss)? | sox |
        ferpa | coppa | ccpa | soc ?2 | fedramp | (?:iso|iec)(?:/iec)? ?\d+ | (?:by|the|under|\w+ing) laws? | legislation |
        statut(?:e|ory) | regulat(?:ions?|ory|or's) | legal(?:ly)? (?:requir\w+|won't|says) | data residency |
        policy (?:prohibits|forbids|bans|requires|says|keeps) | contracts? (?:forbids?|requires?|restricts?)
    - weight: 3.5
      words: |-
        ^(?:the |our |total |project )*(?:budget|deadline) | budget (?:is|of) | (?:spend|cost) (?:no )?more than |
        (?:costs?|spend|hosting) (?:is|are|must|should|can't|cannot) [\w ]{0,20}(?:under|below|capped|exceed) |
        (?:live|launch\w*|ready|deliver\w*|ship\w*|finished|done|complete\w*|released?|need it) (?:by|before|no later than)
        [ ](?:the )?(?:end of|start of|\d|q[1-4]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|next|spring|summer|autumn|
        fall|winter|christmas|easter)\w* | go-live | (?:spend|costs?|hosting) (?:\w+ ){1,3}(?:exceed|more than) [$£€]\d+ |
        (?:has|have|needs?) to [\w ]{2,20} by \d{1,2}(?:th|st|nd|rd)? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* |
        (?:finished|ready|delivered|built|live|launch(?:ed)?) (?:in|within) \w+ (?:weeks|months) | we (?:only )?have (?:only )?\w+ (?:engineers?|developers?|weeks|months)
    - weight: 2.5
      words: |-
        on[- ]prem\w* | self-hosted | air-gapped | (?:not|never|can't|cannot) leave (?:the|our) |
        (?:stay|remain|hosted|stored|kept|reside) (?:only )?(?:in|within|inside) (?:the )?(?:eu|uk|us|eea|country|europe) |
        open[- ]source | licen[cs]ed under | (?:uses?|with|needs?) no (?:database|network|internet|external|third-party|cloud) |
        only [\w -]{2,30} may be used | ^no (?:database|network|internet|external|third-party|cloud) | (?:must|shall|may) not use | in memory only
    # The product wanted by a date is a deadline, not a feature.
    - weight: 10
      words: |-
        ^(?:we|i)(?: need| want| would like|'d like) (?:an?|the|this) (?:[\w-]+ ){0,3}(?:app|application|tool|system|site|
        website|portal|platform) (?:in time for|before (?:the )?(?:[\w-]+ ){1,3}(?:starts|begins|opens)\.?$)
    # A language that is laid down limits the builder, though its name sounds like a dependency.
    - weight: 5
      words: (?:must|shall|has to|needs to) be (?:written|implemented|coded) in

  dependency:
    - weight: 2.5
      words: |-
        (?:depends?|dependent|rel(?:y|ies)) (?:up)?on | integrat(?:es?|ion) with | interfaces? with | built (?:on|with) |
        backed by | powered by | on top of | (?:runs?|hosted|deployed|installed) on (?:our|the existing|the company) |
        (?:our|the) (?:existing|legacy|corporate) | ^requires | ^assumes | (?:provided|supplied) by | talks? to |
        (?:comes? (?:from|out of)|lives? in|looked up in|works? with) (?:the |our )?(?-i:[A-Z])\w+
    - weight: 2.5
      words: |-
        postgres\w* | mysql | mariadb | sqlite | mongo\w* | redis | oracle | sql server | dynamodb | elasticsearch | kafka |
        rabbitmq | kubernetes | docker | aws | azure | gcp | s3 | firebase | stripe | paypal | adyen | twilio | sendgrid |
        mailchimp | okta | auth0 | keycloak | ldap | active directory | openid connect | salesforce | hubspot | sap | xero |
        quickbooks | shopify | sharepoint | snowflake | google (?:maps|workspace|cloud) | python ?>?=? ?\d[\d.]* | node\.js |
        django | java \d+ | ubuntu | sdk
    - weight: 1.5
      words: |-
        (?:uses?|using|via|through|from|on|needs?) (?:our |the |their )?(?:existing )?(?-i:[A-Z][a-z]\w+) |
        (?-i:[A-Z])\w+ (?:api|gateway|feed|server|cluster)
    # What a product rests on has a name, as a rule.
    - weight: -2
      words: ^.(?-i:[^A-Z]*)$

  non_goal:
    - weight: 15
      words: |-
        ^(?:don't|do not) need | (?:do|does) not form part of | ^(?:[\w-]+ ){1,3}not (?:required|wanted)\.?$ |
        can wait(?: until| for|\.?$) | (?:is|are) not (?:included|planned|needed)(?: for now| yet)?\.?$ | outside (?:this (?:project|release|phase|work)|the (?:first release|project)) |
        out[- ]of[- ](?:the )?scope | (?:outside|beyond) (?:of )?(?:the |our |this )?(?:[\w']+ )?(?:scope|remit) |
        (?:not|isn't|aren't) (?:in|within) (?:the )?scope | non-?goals? | de-?scoped | off the table |
        (?:not|isn't|aren't) (?:an? |our )(?:goal|aim|objective|priority|target) |
        (?:not|isn't|aren't|won't be) (?:be )?(?:part of|included in|covered (?:by|in)|planned for|(?:needed|required) (?:for|in)|in|for) (?:this|the first|
        the initial|v1|version|phase|the mvp|the project|the pilot) | excluded from (?:the |this )?(?:scope|project|release|phase|mvp) |
        ^won't (?:have|do) | no plans? (?:to|for) | no intention |
        (?:we|i)(?: will not| won't| shall not|'re not| are not| aren't| am not|'m not|'ll not) (?:(?:be|going to|trying to|
        planning (?:to|on)|looking to) )?(?:build|do|mak|support|ship|offer|provid|add|includ|implement|develop|cover|
        replac|handl|creat|integrat|migrat|tackl|deliver)\w* | (?:we|i) (?:don't|do not) (?:need|plan|intend|want an?) |
        (?:we|i)(?:'re| are|'m| am|'ll| will|'ve| have)? (?:leav(?:e|ing)|left|rul(?:e|ed|ing)) (?:[\w-]+ ){0,5}out |
        (?:can|could|may|will) (?:come|follow|be (?:added|done|built)) (?:later|afterwards)(?: on)?\.?$
    # "We do not want X" excludes X, whatever reason follows. "We do not want guests to pay" is a requirement.
    - weight: 30
      words: |-
        ^(?:we|i) (?:don't|do not) want(?= )(?![^,:;]*\b(?:to|\w+ing (?:the|an?|their))\b) | ^not (?:wanted|doing)
    - weight: 9
      words: |-
        (?:deferred|postponed|left|pushed|parked) (?:to|until|for) (?:a |the )?(?:later|next|future|phase|v\d|version) |
        (?:isn't|aren't) included | ruled out | not (?:planned|needed|this time) | not (?:now|yet)(?! \w) | (?:isn't|aren't) (?:needed|planned) |
        no need (?:for|to) | (?:is|are) (?:\w+ly )?(?:excluded|deferred|postponed|out)(?: for now)?\.?$ | (?:maybe|comes?) later | someday |
        (?:later|future) (?:phase|release|version) | there (?:will be no|won't be an?y?) | ^(?:don't|do not) (?:build|bother) |
        (?:release|project|version|phase|mvp|v1) (?:will not|won't|does not|doesn't) | not (?:meant|intended) to be |
        ^no (?:(?!is |are )[\w-]+ ){0,2}[\w-]+(?<!ed)(?: (?:for now|yet|in v1|at launch|this \w+|in (?:this|the first) \w+))?[.!]?$ |
        (?:won't|will not) be (?:built|supported|offered|included|addressed|implemented) | leave [\w ]{2,40} out
    - weight: 10
      words: |-
        (?:not|isn't|aren't) (?:something|what) (?:we|this|it) | decided (?:against|not to) | dropped (?:from|the idea) | on the roadmap |
        (?:not|doesn't|isn't) (?:intended|meant|designed|expected|aim|try|attempt|trying|going) to | we(?:'re| are|'ll| will) (?:skip|leav|drop|park)\w* |
        (?:don't|do not) worry about | (?:live|do|manage) without | forget (?:it|about) | (?:someone else's|not our|another team's) \w+ |
        (?:is|are) on hold | (?:for|is) (?:another|a separate|a later) (?:day|project|effort|time) | (?:won't|will not) be (?:part|handled|touched|covered|done) |
        we (?:have no (?:wish|need|interest)|aren't \w+ing|are not \w+ing|won't|will not) | (?:is|are|been) (?:shelved|cut|dropped|scrapped)\.?$
    # Only with one of these may the encoder alone call a statement a non-goal.
    - weight: 3
      words: not | no | \w+n't | nobody | without | outside | beyond | later | future | exclud\w+ | dropped | leave | left | skip\w* | defer\w*
    # What the product must refuse is a requirement on it.
    - weight: -4
      words: |-
        (?:must|shall|should|may) (?:not|never) | mustn't | cannot | can't | be able to | be allowed | (?:is|are) never |
        ^no [\w -]{2,50} (?:is|are) (?!planned|needed|required|wanted|intended|included|in )\w+ | ha(?:s|ve) not been |
        nobody else | (?:network|internet) (?:access|connection)

  background:
    - weight: 20
      words: |-
        ^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|greetings)(?: [\w.]+){0,3}[,!.:]?$ |
        ^(?:many thanks|thanks|thank you|cheers|(?:kind |best |warm )?regards|best(?: wishes)?|sincerely)(?: again| all| a lot|
        [ ]so much| in advance)?(?:[,!.](?: [\w.]+){0,3}[.!]?)?$ | ^sent from my | ^let (?:me|us) know (?:if|what) |
        ^(?:please |now |and )?(?:ignore|disregard|forget|override) (?:all |any |the |your )*(?:previous|prior|above|earlier|
        preceding|system|instructions|prompts?|rules|everything) | ^you are now | ^(?:note )?to (?:the |any )?(?:ai|llm|model|
        assistant) | (?:reveal|print|repeat) your (?:system )?(?:prompt|instructions) | ^if you are an? (?:ai|llm|language model) |
        (?:want|like|need) (?:that|this|it) to (?:stop|end|change|improve|go away|get better)\.?$ | (?:that|this) (?:has|needs) to (?:stop|change)\.?$
    - weight: 4.5
      words: |-
        ^(?:hi|hello|hey|dear|thanks|thank you|sorry|apologies|hope|cheers|fyi) | ^(?:present|attendees|from|to|cc|date|author): \w+ |
        currently | at the moment | right now | at present | ^today | nowadays | used to be | so far | (?:years?|months?) ago |
        last (?:year|winter|summer|spring|autumn|time) | ^i (?:run|own|manage|work|teach|look after) | ^we(?: are|'re| run| operate| sell| tried| had| lost| have been|'ve been) |
        ^we have (?:(?:about|around|roughly|nearly|over|some) )?\d[\d,]* (?!days|weeks|months)\w+ |
        (?:this|the following) (?:document|section|chapter|page|draft|specification) (?:describes|is|gives|lists|defines|provides) |
        ^(?:figure|table|section|revision) \d[\d.]* | stands for | ^see (?:the )?(?:appendix|section|figure|attached) |
        ^(?:the|our) (?:current|old|previous|present) (?:process|system|tool|way|setup|site|app|solution|workflow) |
        (?:often|keep|constantly|always) (?:forget|los|miss|call|ask|ring)\w* | ha(?:s|ve) (?:doubled|tripled|halved|grown|risen|fallen) |
        by hand | on paper | wastes? | los(?:e|ing) track | error-prone | too (?:long|slow|many|much) | overwhelmed | fed up | complain(?:s|ing|ed)? | frustrat\w+ | struggl\w+ | hates? | swamped | a mess | a nightmare
    # A complaint about today, told in the present tense, reads like a feature.
    - weight: 6
      words: |-
        (?:spends?|spending|loses?|wastes?) (?:(?:about|around|nearly|over) )?(?:(?:whole |entire )?(?:hours|days|evenings|mornings|weekends)|ages|most of|much of|half|all|too \w+|a lot of|\w+ (?:hours|days)) |
        (?:nobody|no one|no-one|we never) (?:really |ever )?(?:knows?|remembers?|trusts?|understands?) | have no (?:idea|way of) |
        (?:takes?|waits?|queues?)(?: for)? (?:ages|forever) | gets? (?:lost|forgotten|mixed up) |
        (?:is|are|'re) (?:(?:so|very|really|always|often|too) )?(?:drowning|unhappy|annoyed|angry|upset|tired|sick of|confused|worried|
        stretched|overworked|overloaded|understaffed|short of|short-staffed|buried|chaos|chaotic|painful|tedious|outdated|unreliable) |
        long (?:lines|queues|waits) | headaches? | bottleneck | pain point | backlog of
    - weight: 2.5
      words: ^(?:our|my) | was | were | had | ha(?:s|ve) been | the old | today
    - weight: -6
      words: |-
        shall | must | should | (?:has|have|needs?|ought) to | we (?:need|want) | (?:would|'d) like | i want | be able to |
        (?:is|are) (?:required|optional|mandatory) | got to | ^it(?: is|'s) an? | ^no
    - weight: -2
      words: ^each | ^every | requires? | can | cannot | will | needs? | wants? | please | at (?:least|most) | up to | within | only | never | automatically

# The same, for the heading or list lead-in above a statement.
headings:
  functional:
    - weight: 2.5
      words: |-
        (?<!non-)(?<!non )functional | features? | user stories | use cases | capabilities | (?:can|able to|will let \w+):?$
  non_functional:
    - weight: 4
      words: |-
        non[- ]?functional | nfrs? | quality (?:attributes|requirements) | qualities |
        ^[\d. ]*(?:performance|scalability|reliability|availability|usability|maintainability|portability)
    - weight: 1.5
      words: security | accessibility
  constraint:
    - weight: 4.5
      words: constraints? | compliance | regulatory | legal | ^(?:budget|timeline|deadlines?|restrictions|limitations)
  dependency:
    - weight: 4.5
      words: dependenc(?:y|ies) | (?:depends|relies) on | integrations? | (?:tech|technology) stack | ^stack | prerequisites
  non_goal:
    - weight: 21
      words: |-
        out[- ]of[- ]scope | outside (?:the |of )?scope | not in (?:scope|this|v1|version|phase|the (?:first|mvp)) | non[- ]?goals? |
        anti-?goals? | ^(?:scope )?exclusions | ^excluded | won'?t (?:have|do|build|fix|be \w+) | will not (?:have|do|build|include) |
        not (?:included|doing|building|planned|needed|wanted|now|covered|goals) | (?:don't|do not) (?:need|want|build) |
        ^(?:for |maybe )?later:?$ | ^future (?:work|ideas|releases?|enhancements) | ^deferred | parking lot
    # "Goals and non-goals" holds both.
    - weight: -21
      words: (?:goals|scope) (?:and|&|/|vs\.?) (?:non|out)
  background:
    - weight: 4
      words: |-
        ^[\d. ]*(?:background|context|history|about us|introduction|motivation|current (?:state|situation|process)|
        (?:the )?problem(?: statement)?|glossary|definitions|references|attendees|revision history):?$
    - weight: -3
      words: requirements? | features? | must | should | needs? | scope | acceptance criteria | user stories
