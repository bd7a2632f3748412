# How a request is routed without a language model. Each cue that is found adds its weight, once, to its type;
# the encoder's log-odds (about -4 to 4) are added to that. `words` is a regular expression over whole words.
# Cues for what is asked weigh more than cues for the topic: "Design a metrics dashboard" asks for a design.

# With no evidence, a plain answer is the type that promises least.
prior: {STATUS_METRIC: 0, STATUS_SUMMARY: 0, DESIGN_ARCH: 0, HOWTO_POLICY: 0, KNOWLEDGE_QA: 0.3}

# A status takes its figures from a database alone, which would leave "How long are logs kept?" with no answer from
# the handbook. So with no database evidence, a request that is `standing` and not `live` is a plain question.
# In doubt it stays a status: a withheld figure is announced, and a stale one would not be.
standing: |-
  ^who | ^when (?:is|are) | summar(?:y|i[sz]e) |
  how (?:long|often) | (?:can|may|must|should)(?! you) | do(?:es)?(?! (?!an? )(?:[\w-]+ ){1,3}have| you) | (?:is|are) an? |
  (?:comes?|fits?|goes) (?:with|in|into) | included | allowed | permitted | entitled | required | needed | recommended | guaranteed? | standard |
  limits? | targets? | thresholds? | maximum | minimum | defaults? | caps? | quotas? | allowances? | capacity of | slas? | policy |
  fees? | prices? | charges? | fines? | deposit | deductible | discount | period | deadline | warranty | opening (?:hours|times) |
  (?:hourly|daily|nightly|day|mileage|interest|tax|vat|overtime|commission) rates?
live: |-
  current(?:ly)? | latest | today | tonight | overnight | yesterday | now | at (?:the moment|present) | so far | to date | ytd | these days |
  lately | recent(?:ly)? | (?:this|last|past) (?:\w+ )?(?:morning|night|week|weekend|month|quarter|year|sprint|season|term|day|hour)s? |
  in (?:q[1-4]|january|february|march|april|may|june|july|august|september|october|november|december) |
  did | was | were | been | ha(?:s|ve) (?:[\w-]+ ){0,3}\w{2,}ed | (?:have|has|are) we | how (?:full|busy|close|far along) | (?:over|under|within|above|below|against) (?:the|our) |
  (?:is|are) (?!the |an? )(?:[\w-]+ ){1,3}\w{3,}ing(?=\?| (?:on|at|in|for)) |
  (?:is|are) (?:[\w-]+ ){0,2}(?<!the )(?<!\ba )(?:open|left|late|overdue|pending|active|down|online|unresolved|failing|in stock) |
  up or down | trend(?:s|ing|ed)? | ^(?:chart|plot|graph) |
  summar\w+ (?:[\w-]+ ){0,4}(?:sprint|project|programme|rollout|migration|launch|release|work|metrics|figures|numbers) |
  (?:(?:error|failure|defect|pass|success|completion|delivery|return|bounce|win|growth|burn|hit|crash) rates? | average | mean time |
  median | p\d\d | velocity | burndown | backlog | queue | waiting list | traffic | owe | throughput | latency | uptime | revenue | sales | spend | churn | conversion |
  headcount | utili[sz]ation | occupancy | usage | balance | kpis? | nps | [dm]au | (?:lead|cycle|wait|response) time)
  (?! (?:target|limit|threshold|sla|cap|quota|policy))

cues:
  STATUS_METRIC:
    - weight: 3
      words: |-
        how (?:many|much|long|often|full|fast|busy|high|big) | what (?:percentage|percent|share|proportion|fraction) |
        up or down | (?:in|as) (?:one|a) (?:number|figure|percentage) | ^(?:chart|plot|graph) | trend(?:s|ing|ed)?
    - weight: 2
      words: |-
        rates? | ratio | counts? | total | average | mean time | median | p\d\d | percentage | number of | numbers | figures? |
        amount | volume | velocity | burndown | throughput | latency | uptime | revenue | sales | spend | churn | conversion |
        headcount | utili[sz]ation | occupancy | score | kpis? | nps | [dm]au | (?:lead|cycle|wait|response) time | coverage |
        ris(?:e|en|ing) | fall(?:en|ing) | drop(?:ped|ping)? | grow(?:n|ing) | (?:in|de)creas(?:e|ed|ing)
    - weight: 1.5
      words: |-
        current(?:ly)? | latest | today | yesterday | right now | at (?:the moment|present) | so far | (?<!up )to date | ytd | these days |
        (?:this|last|past) (?:\w+ )?(?:night|week|weekend|month|quarter|year|sprint|season|term|day|hour)s?

  STATUS_SUMMARY:
    - weight: 4
      words: |-
        where (?:are|do) (?:we|things) | where (?:did|has|is) [\w' -]{2,50} (?:get to|got to|at) | where does [\w' -]{2,50} stand |
        bring [\w ]{2,30} up to date | how (?:do we stand|are things|far along) |
        how(?:'s| is| are| did) [\w' -]{2,60} (?:going|coming|progressing|getting on|shaping up|go) | (?:catch|fill) (?:me|us) (?:up|in) |
        up to speed | brief (?:me|us) | any (?:news|updates?|progress|movement) | updates? (?:me |us )?on | the latest(?: on| with|\?) |
        on (?:track|schedule) | (?:status|progress|situation|weekly) (?:report|update|note|summary) | (?:status|state) of |
        what(?:'s| is) (?:happening|going on|left|outstanding|still|next|blocking) | recap | rundown | state of play | sitrep
    - weight: 2
      words: |-
        status | progress | blocke(?:d|rs?) | stuck | holding up | held up | outstanding | slipp(?:ed|ing) | shipped | finished |
        done | wrapped up | signed off | milestones? | loose ends | yet | still | summar(?:y|i[sz]e) | are we ready | remain(?:s|ing)

  DESIGN_ARCH:
    - weight: 6
      words: |-
        (?:^|(?<=[.?!,:] )|please |(?:can|could|would) you |help (?:me|us) |(?:need|want) (?:you )?to )(?:re-?)?(?:design|architect|
        devise|propose|sketch|spec|build|lay out|map out|model|come up with|engineer) |
        how (?:should|would|could|might) (?:we|you|i) (?:\w+ )?(?:design|architect|structure|build|split|model|organi[sz]e|
        partition|shard|scale|implement) | (?:what|which) (?:components|services|modules) (?:would|should|do) |
        how (?:should|would) [\w' -]{2,50} be (?:put together|built|structured|designed|organi[sz]ed) |
        (?:write|draft|produce|create|need|want|give me|prepare|outline|plan|put together)
        [ ](?:an?|the) (?:[\w-]+ ){0,3}(?:design|architecture|blueprint|rfc|spec|specification|schema|api|data model|topology) |
        ^(?:an? )?(?:[\w-]+ )?(?:architecture|blueprint|design|schema) (?:for|of) |
        (?:^make|^create|^develop|^implement|we need|we want|i need|i want) an? (?:[\w-]+ ){0,4}(?:app|application|system|service|
        tool|platform|backend|pipeline|portal|site|website)
    - weight: 2
      words: |-
        architecture | design | blueprint | components | modules | data (?:flow|model) | schema | interfaces | backend | topology |
        trade-?offs | failure modes | from scratch | a system | a service | pipeline | microservices

  HOWTO_POLICY:
    - weight: 4
      words: |-
        how (?:do|can|should) (?:i|we|you) (?!stand) ?\w+ | how (?:does|can) (?:one|an? \w+) (?:go about|apply|get|request|submit) |
        how[- ]to | (?:walk|take|talk|guide) (?:me|us) through | step[- ]by[- ]step | steps | procedure | instructions | checklist |
        runbook | what (?:do|should|must) (?:i|we) (?:do|need|have) | what to do | (?:process|protocol) (?:for|to|when)
    - weight: 5
      words: |-
        allowed | permitted | is (?:it|that) (?:ok|okay|acceptable) | (?:^|(?<=[.?!,] ))(?:may|must|can(?! you)) \w+ |
        do (?:i|we) (?:need|have to) | who (?:has to|must|needs to|can|may) | who (?:approves|signs) | entitled |
        (?:policy|rules?|guidelines?) (?:on|for|about|say|says|allows?|lets?) | under (?:our|what) (?:rules|conditions|policy)
    - weight: 1.5
      words: policy | rules? | guidelines? | approv(?:e|al) | permission | required | paperwork | may | supposed to | apply for

  KNOWLEDGE_QA:
    - weight: 4
      words: |-
        why | explain | define | definition | meaning | meant by | what (?:does|do) [\w' "-]{2,50} (?:mean|measure|stand for|do) |
        differen(?:ce|t) (?:between|from) | differs? | the same (?:thing )?as | eli5 | what (?:causes|makes) | who (?:invented|wrote) |
        how (?:does|do) (?!i |we )[\w' -]{2,50} (?:work|help|affect) | how (?:is|are) [\w' -]{2,50} (?:calculated|defined|measured) |
        (?:purpose|role|point|origin|history|idea|thinking) (?:of|behind) | ^what(?:'s| is| are) (?:an? [\w-]+ ?)?(?!our|the|my)(?:[\w-]+ ?){0,2}\?$
    - weight: 1.5
      words: what(?:'s| is) an? | vs\.? | versus | describe | tell me about | the term | concept | in general | typically
