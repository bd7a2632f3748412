# The English that conflict rules read statements with. Patterns are regular expressions over whole words of
# lower-case text, in which each figure has been replaced by a mark that matches `figure\d+x`.

# Amounts in words, turned into figures before those are read.
amounts:
  - {from: '(?:only|exactly|just) ((?:have |be in |belong to )?)one (\w+)', to: '\1at most 1 \2s'}
  - {from: '(?:multiple|several|many) (\w+s)', to: 'at least 2 \1'}

# Applied to the whole statement next.
spellings:
  - {from: '(mobile|web|desktop|native|ios|android|the|this) applications?(?! (?:form|fee|status|deadline))', to: '\1 app'}
  - {from: '^(?:for|to) (\w+s), (.{2,60} (?:read|view)[ -]only)', to: '\2 for \1'}
  - {from: 'the (?:us|u\.s\.)', to: the usa}
  - {from: "(it|there)'s", to: '\1 is'}
  - {from: "(we|they)'re", to: '\1 are'}
  - {from: "(we|it)'ll", to: '\1 will'}
  - {from: 'of any (?:kind|sort) | under any circumstances | at all(?! times)', to: ''}

# Applied in order, to bring each way of saying a thing to "ACTOR can/cannot VERB THING" or "THING is (not) required".
rewrites:
  - {from: '^as an? ([\w -]{2,40}?),? i (?:want|need|would like|can)(?: to)?(?: be able to)?', to: '\1 can'}
  - {from: 'no[ -]one', to: nobody}
  - {from: '^.{0,50}? (?:provides?|gives?) (.{2,40}?) (?:with )?the (?:ability|option|choice|means) to', to: '\1 can'}
  - {from: '^(.{2,40}?) alone(?= (?:can|may|\w+s) )', to: 'only \1'}
  - {from: '^(.{2,40}?) (?:is|are) the only (?:ones?|people|users|roles?) (?:who|that|to)(?: can| may)?', to: 'only \1 can'}
  - {from: '^there (?:is|are|will be|must be|shall be|should be)', to: it has}
  - {from: '^under no circumstances (\w+)(.{2,40}?) (be|\w+(?= \w+$))', to: '\2 \1 not \3'}
  - {from: '(?:is|are|be) (?:able|allowed|permitted|authori[sz]ed|entitled|free) to | (?:has|have) (?:the )?(?:permission|right|ability|option) to', to: can}
  - from: |-
      (?:(?:is|are) (?:not|never)|isn't|aren't) (?:able|allowed|permitted|authori[sz]ed|entitled) to |
      (?:is|are|be) (?:unable to|(?:forbidden|prohibited|barred|banned|blocked|prevented) (?:to|from)) |
      (?:has|have) no (?:permission|right|way) to
    to: cannot
  - {from: '(?:has|have) no access to | (?:is|are) denied access to', to: cannot view}
  - {from: '(?:has|have|get|gets) (?:only )?(?:read|view)[ -]only (?:access|rights|permissions?) (?:to|on|for)', to: cannot alter}
  - {from: 'can only (?:view|read|see)(?= (?!their|own|his|her))', to: cannot alter}
  - {from: '(?:has|have) (?:full )?access to', to: can view}
  - {from: '^(?:.{0,50} )?(?:not|never|don''t|cannot|won''t|doesn''t) (?:(?:allow|permit|enable)s? (.{2,60}?) to|let ((?:the |a |any )?\w+))', to: '\1\2 cannot'}
  - {from: '^(?:.{0,50}? )?(?:prevent|stop|block|prohibit|bar)s? (.{2,60}?) from(?= \w+ing)', to: '\1 cannot'}
  - {from: '^(?:.{0,50}? )?(only )?(?:(?:allow|permit|enable)s? (.{2,60}?) to|lets? ((?:the |a |any )?\w+))', to: '\1\2\3 can'}
  - {from: '^(.{2,80}?) (?:is|are|must be|shall be|should be|will be|stays?|remains?) (?:\w+ly )?(?:(?:read|view)[ -]only|locked) (?:for|to) (?!figure)(.{2,60})', to: '\2 cannot alter \1'}
  - {from: '(?:is|are|be|stays?|remains?) (?:\w+ly )?(?:(?:read|view)[ -]only|immutable|unchangeable|tamper-proof)', to: cannot be altered}
  - {from: '(?:is|are|be) (?:\w+ly )?append-only', to: cannot be edited or deleted}
  - {from: '(?:is|are|be) hidden from | (?:is|are|be) invisible to', to: cannot be viewed by}
  - {from: '(?:visible|accessible|shown|displayed|available) (only )?to', to: 'viewed \1by'}
  - {from: '(?:is|are|be) (?:public|open to (?:all|everyone|the public))$', to: is public and viewed by everyone}
  - {from: '^(\w+s) ((?:must|shall|should|may|can) (?:not |never )?)be shown (?!(?:in|on|to|as|by|at|with|for) )(\w+)', to: '\1 \2view \3'}
  - {from: '(?:editable|writable)', to: edited}
  - {from: '^(.{2,60}?) (?:is|are|be) (?:restricted|reserved|limited) (?:to|for) (?!figure)(\w+s)$', to: 'only \2 can \1'}
  - {from: '^nobody (?:but|except|other than)', to: only}
  - {from: 'and nobody else', to: only}
  - {from: '(?:is|are|be) (?:\w+ly )?(?:forbidden|prohibited|banned|disallowed|disabled|turned off|switched off|off(?=$| by default))', to: is not allowed}
  - {from: '(?:is|are|be) (?:enabled|turned on|switched on|permitted|on(?=$| by default))', to: is allowed}
  - {from: '(?:is|are|be|stays?|remains?) (?:\w+ly )?(?:an? )?optional(?: field)?', to: is not required}
  - {from: '(?:is|are) needed | (?:must|shall|has to|have to) be (?:provided|given|supplied|entered|filled in)(?! (?:by|in|within|to) )', to: is required}
  - {from: '(?:an? )?(?:mandatory|compulsory|obligatory|required)(?: field)?', to: required}
  - {from: '^.{2,40}? (?:can|may) (?:skip|omit|opt out of) (.{2,60})', to: '\1 is not required'}
  - {from: '^.{2,40}? (?:can|may) leave (.{2,40}?) (?:blank|empty|out)', to: '\1 is not required'}
  - {from: '^.{2,40}? (?:need not|needn''t|(?:do not|don''t|does not|doesn''t) (?:have|need) to) (?:provide|enter|give|supply|use) (.{2,60})', to: '\1 is not required'}
  - {from: '^.{2,40}? (?:must|has to|have to|(?:is|are) required to) (?:provide|enter|give|supply) (.{2,60})(?<=\w)(?<!x)$', to: '\1 is required'}
  - {from: '^.{2,40}? (?:must|has to|have to|needs? to) (?:be )?(log(?:ged)? ?in|sign(?:ed)? ?in|register(?:ed)?|(?:create|have) an account) to (.{2,60})', to: 'login is required to \2'}
  - {from: '^.{2,40}? (?:must|has to|have to) (log ?in|sign ?in|sign up|register)$', to: '\1 is required'}
  - {from: '^(?:every|each|all) \w+ (?:must|has to|have to) (?:upload|add|have|set|attach|choose) (?!.*figure)(.{2,60})', to: '\1 is required'}
  - {from: '^(.{2,60}?) (?:is|are) (?:accessible|available|open) without (.{2,40})', to: '\2 is not required for \1'}
  - {from: '^.{2,40}? (?:can|may) (?!not)(.{2,60}?) without (.{2,40})', to: '\2 is not required to \1'}
  - {from: '^(.{2,60}?) (?:does not|doesn''t|do not|don''t|never) (?:require|need)s? (?!to)(.{2,60})', to: '\2 is not required for \1'}
  - {from: '^(.{2,60}?) (?:requires?|needs?) no (.{2,60})', to: '\2 is not required for \1'}
  - {from: '^(.{2,60}?) (?:(?:must|shall|should|will) )?(?:always )?requires? (?!that|figure)(.{2,60})', to: '\2 is required for \1'}
  - {from: '(?:needs?|has|have|ought|wants?|is required|are required) to(?= (?:be|not|never) )', to: must}
  - {from: '(?<!not )(?:needs?|has|have|ought|wants?) to', to: must}
  - {from: '(is|are|be) (?:(?:kept|stored|sent|saved|left) )?(?:unencrypted|in (?:plain|clear) ?text)', to: '\1 not encrypted'}
  - {from: '^(.{2,40}?) (?:must|shall|should) be unique$', to: 'duplicate \1 is not allowed'}
  - {from: '(is|are|be) non-?(\w{4,})', to: '\1 not \2'}
  - {from: '(is|are|be) case[ -]insensitive', to: '\1 not case sensitive'}

# Turns a denial into what it denies.
affirmed:
  - {from: '^nobody', to: somebody}
  - {from: '^nothing', to: something}
  - {from: '^no', to: some}
  - {from: '(?:must|shall|should|may|can) (?:not|never)(?: can)? | cannot | can''t | mustn''t', to: can}
  - {from: '(?:do not|does not|don''t|doesn''t|not|never) (\w+)', to: '\1'}
  - {from: 'no', to: some}
  - {from: alter, to: change}

patterns:
  # Labels, reasons and examples, which claim nothing.
  aside: |-
    ^[a-z]{1,5}-?\d[\d.]*[:.] (?=\w) | (?:so that|so (?:we|they|i|it)|because|since (?:we|they|it)|in order to|e\.g\.|for example) [^;]* |
    to (?:save|reduce|meet|satisfy|comply|avoid|protect|limit|cut) (?:on |with )?(?:the )?(?:space|storage|costs?|money|gdpr|law|\w+ (?:rules|requirements|costs)) |
    for (?:\w+ (?:reasons|purposes)|compliance|auditing|security(?=\W*$)|privacy(?=\W*$))
  clause_break: |-
    but(?! not only)(?<!nobody but) | whereas | however |
    and(?= (?:must|shall|should|can|cannot|can't|may|will|never|it|they|is|are) ) |
    (?<=, )and(?= (?:\w+ ){1,4}(?:must|shall|should|can|cannot|may|will|is|are) )
  condition: |-
    ^(?:on|in|for|at|under|outside|with|without) [^,]{2,60}(?=,) |
    (?:if|when|whenever|unless|until|before|(?<!\dx )(?<!week )(?<!month )(?<!year )(?<!day )after|once|while|during|except|outside|provided that|as long as|in case)
    (?<!at once) (?!figure\d+x(?! \w+ing))(?!an? (?:day|week|month|hour)|per|every|possible)[^,]{2,200} |
    (?:who|whose|which|that) (?:[\w'-]+ ){1,8}?(?=(?:must|shall|should|can|cannot|can't|may|will) ) |
    (?:who|which|that) (?:is|are|was|were|has|have|they) (?:(?! (?:is|are) )[^,]){2,100}$
  # A use case tells what happens on one path, so its steps deny each other by design.
  narration: |-
    ^(?:alt \d+|(?:requirement )?rationale|example|note)(?=:) |
    ^(?:user|actor|system)(?= (?:does not|doesn't|\w+s)\b)(?! \w+ (?:are|must|shall|should|can|may|will|have)\b)
  scenario: (?:alternat(?:e|ive)|exception|error|main|basic|normal) (?:flows?|paths?|courses?|scenarios?) | stimulus
  tentative: would not | wouldn't | might | not necessarily | not need to be | ^(?:these|those|such|they) | the following
  the_product: ^the \w+(?<!s) (?:must|shall|should|will|has|needs|works|runs|uses|never|does)
  left_out: scope | non-?goals? | exclud\w+ | defer\w* | later | wait | outside
  denial: |-
    ^(?:no|nobody|nothing|none|neither|don't|never) | cannot | never | \w+n't |
    (?:is|are|be|do|does|can|may|must|shall|should|will|ha(?:s|ve)|\w+s) (?:not|no)(?! only)
  passive: (?:is|are|be) (?:not |never |only |\w+ly )?(?:\w+ed|sent|kept|shown|held|made|seen|written|paid|sold|read|set|given)
  everyone: ^(?:anyone|anybody|everyone|everybody|(?:all|any|every|each) (?:[\w-]+ )?users?) | by (?:anyone|everyone|all)
  subject: (?P<subject>.{1,40}?) (?:must|shall|should|will|can|is|are|ha(?:s|ve)|needs?|works?|runs?|uses?|never|does|holds?)
  kept_for: ^only (?P<who>.{2,60}?) (?:can|may|must|shall|should|will|are|is) | only (?:be \w+ )?by (?P<by>.{2,60})$
  word_pair: (?P<first>\w+)(?= (?P<link>(?:on|of) (?:the |an? )?)?(?P<second>\w+))
  # A statement that rules something out, or holds without exception. Two that do neither seldom conflict.
  restricts: |-
    no | not | never | nobody | nothing | none | cannot | \w+n't | without | only | all | every | any | always | until | exactly | hidden |
    optional | voluntary | required | mandatory | anonymous(?:ly)? | offline | unlimited | free | final | permanent(?:ly)? | immediately |
    as soon as | automatic(?:ally)? | manual(?:ly)? | unique | single | forbidden | prohibited | non-\w+ | read-only
  # The words that make another version of a sentence say more or less.
  quantifier: only | all | any | every | each | some | most | more | less | fewer | up | and | or | \d+
  exception: except | unless | other than(?<!nobody other than) | apart from | otherwise | override | exempt
  default: by default
  unattended: automatic\w* | nightly | scheduled
  also: also | too | as well | alternatively | fall ?back | additionally
  universal: ^(?:all|every|any|no|total) | (?:all|every|any) (?!figure) ?\w+ | always
  always: ^all | ^every | at any time | any ?time | always | at all times | at any point
  permission: can | may | allow(?:s|ed)? | able
  sole: only | exclusively | solely | sole | entirely | nothing but | (?:stays?|remains?) (?:in|inside|within)
  single: default | primary | main | written in | implemented in | built (?:in|with) | hosted | (?:the|our) (?:database|cloud|currency) (?:is|must|will)
  denied_after: ' (?:\w+ ){0,2}(?:(?:is|are|must|shall|will|may|should) (?:not|never)|cannot|isn''t|aren''t|won''t)'
  new_reach: and | (?<=, )\w+ | instead
  done_elsewhere: |-
    existing | elsewhere | manually | by hand | in person | at the (?:desk|counter|door) | separate | (?:stays?|remains?) (?:in|with|on|as) |
    (?:handled|managed|done|covered|supplied|provided) (?:by|in|outside) | vendor | (?:another|other|external) (?:system|team|tool|project) | instead
  # What is left of a non-goal without these is the thing left out.
  scope_talk: |-
    (?:out[- ]of|outside(?: of)?|beyond|in|within)[- ](?:the |our |this )?(?:scope|remit) | non-?goals? | de-?scoped | off the table | ruled out |
    (?:in|for|of|from|at|to|until) (?:(?:this|the|a|our) )?(?:(?:first|initial|next|later|future|current) )?(?:release|version|phase|project|
    mvp|v\d|launch|stage|pilot|scope|year|iteration|document|work)(?: one| two| \d)? | (?:this|the first) (?:release|version|phase|project) |
    for now | the mvp | in the (?:app|product|system) | falls? outside | this (?:release|project) | included | (?:this|next) (?:time|year) | excluded? | deferred | postponed | plan(?:s|ned|ning)? to | planned | plans for | intend to |
    intention of | going to | part of | an? (?:goal|aim|priority) | can wait | later | explicitly | ever | no | not | won't | don't | we |
    will | be | is | are | there | an? | any | build(?:ing)? | support(?:ed|ing)?(?: for)? | need(?:ed)? | have | do(?:ing)?
  # What a duration measures.
  period: every figure\d+x | every(?= \w+ figure) | interval | ^(?!.*\bfigure).*every
  retention: |-
    keeps? | kept | retain\w* | retention | stor(?:e|es|ed) | holds? | held | preserved? | delet\w+ | purg\w+ | eras\w+ | remov\w+ | wiped? |
    destroy\w* | discard\w* | (?:remains?|be|is|are) available for
  validity: expir\w+ | valid | lasts? | killed | ends? after | runs? for | laps\w+ | times? ?outs? | timed out | (?:logged|signed) out | (?:stays?|remains?) (?:active|open|logged in|signed in)
  for_ever: for ?ever | indefinitely | (?:kept|stored|retained) permanently | never (?:be )?(?:expires?|deleted|purged|removed|times? out) | not expire
  this_often: at least (?:once )?every | every figure\d+x at least
  this_seldom: (?:most|than) (?:once )?every
  is_figure: (?:is|are|be) figure\d+x
  deadline: in figure\d+x
  cap: limit(?:s|ed)? | cap(?:s|ped)? | max(?:imum)? | budget | only figure\d+x | restricted | locked to
  capacity: supports? | handles? | sustains? | serves? | accept(?:s|ed)? | cope | scales? | able to | can | availab\w+ | uptime | fit
  offer: can | may | accept\w* | support\w* | allow\w* | handle\w* | able
  removal: delet\w+ | purg\w+ | eras\w+ | remov\w+ | wiped? | discard\w*
  refusal: reject(?:s|ed)? | refus(?:e|es|ed) | (?:is|are|be) blocked

words:
  # Function words elsewhere, which tell cases apart here.
  telling: own other before after until unless outside off already
  empty: >-
    anyone anybody everyone everybody ever anywhere anything everything whatsoever non really normally time
    circumstance currently directly completely fully strictly simply entirely field use allow
  containers: page file data record entry item detail information content
  any_actor: user person
  products: system app application tool service platform site product software solution program game project
  writing: edit delete create add write rename upload annotate
  reversing: off non outside without
  tiers: free paid premium pro basic enterprise trial starter standard business personal production staging development test
  # Subjects that stand for the product as a whole.
  whole: want need keep person data user everything information content code state thing kiosk terminal till editor library bot plugin extension component build make personal customer access single device tier
  parts: api backend frontend server client worker gateway console cli agent dashboard portal ui cache mobile desktop web node layer module job script scheduler
  # A rule on one of these holds wherever the other statement names no part of its own.
  back_end: api backend server node
  front_end: web mobile desktop cli client frontend
  # Words that go with a figure and are no part of its subject.
  measuring: >-
    limit cap maximum minimum exceed restrict allow accept support handle sustain serve reject refuse block take need require total
    long length size large contain hold fit reach stay remain set use target guarantee achieve provide automatically locked lock
    scale cope concurrent simultaneous peak alone exactly run rate frame deliver number belong possible work signup
  size: file upload attach
  retention: keep delete retention period available permanently forever indefinitely old after
  validity: end open kill expire valid last timeout active inactivity idle forever indefinitely after
  delay: respond complete finish return answer latency load
  period: interval
  # Words that go with a choice and are no part of its subject.
  choosing: >-
    use support available run work host deploy write implement build sort default sole provider make offer
    accept allow set switch unit format go mode theme install stay remain inside located ui interface exclusively solely version
    require primary main first view
  # Words that go with a feature and are no part of it.
  providing: >-
    build support provide address offer include use implement develop add ship make allow integrate integration feature functionality
    capability cover handle contain host process try aim native option api take accept touch

# Each line is one term. Its first word names it; phrases have up to three words.
synonyms:
  - delete, remove, erase, purge, wipe, destroy, discard, deletion, removal
  - edit, change, modify, amend, update, correct, revise, modification, overwrite
  - view, see, read, display, show, access, look at, visible, appear
  - keep, store, save, retain, persist, preserve, storage
  - create, creation
  - send, dispatch, transmit
  - export, download
  - enter, submit, input, type in
  - share, disclose
  - pay, payment
  - buy, purchase
  - cv, cvs, resume
  - book, reserve, reservation
  - cancel, cancellation
  - approve, approval, sign off
  - notify, notification
  - respond, response
  - expire, lapse, expiry
  - timeout, time out
  - login, log in, sign in, logon, log on, signin, authenticate, authentication
  - signup, sign up, register, registration
  - checkout, check out
  - logout, log out, sign out
  - 2fa, mfa, two factor authentication, multi factor authentication, two factor
  - email, e mail, email address
  - phone, phone number, telephone, telephone number
  - sms, text message
  - photo, picture, image, photograph
  - advert, ad, advertisement, advertising
  - admin, administrator
  - guest, anonymous user, guest user, unauthenticated user, anonymous visitor
  - site, website, web site
  - backend, back end
  - frontend, front end
  - database, db
  - cost, budget, spend
  - availability, uptime
  - maximum, max
  - minimum, min
  - optimise, optimize, optimisation, optimization
  - postgres, postgresql
  - mongodb, mongo
  - sqlserver, sql server
  - gcp, google cloud
  - onprem, on premises, on premise, on prem
  - eu, europe, european union, eea
  - usa, united states, america
  - uk, united kingdom, britain
  - ie11, internet explorer
  - ios, iphone, ipad
  - macos, mac
  - localtime, local time, local time zone, local timezone
  - rtl, right to left
  - forever, for ever
  - automatic, automatically
  - manual, manually, by hand
  - offline, off line
  - realtime, real time
  - multitenant, multi tenant, multi tenancy
