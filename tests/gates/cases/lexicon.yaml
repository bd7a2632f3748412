# Model-labelled. Each group is checked with its one gate selected. In a flagged text, «» marks a finding's span.
- code: forbidden-term
  contract: {forbidden_terms: [Scribe, P0, C++, .NET, "C#", Incident Liaison, on-call hero, policy, HTTP, Go, café, Node.js, index, "24/7"]}
  flagged:
    - "The «SCRIBE» writes."
    - "The «scribe»'s notes."
    - "A «scribe»-led call."
    - "Two «P0s» in a week."
    - "P1/«P0» faults."
    - "(«P0»)"
    - "«P&#48;» faults."
    - "«Scr&shy;ibe»"
    - "«Scr\u00adibe» and more"
    - "«Scr**ibe»** x"
    - "«Scr<!-- x -->ibe»"
    - "«Scr<b></b>ibe»"
    - "«Ｐ０» faults"
    - "Use «C\\+\\+» here."
    - "Use «C++»17."
    - "Use «c#», always."
    - "Two «Incident Liaisons» meet."
    - "The «Incident&nbsp;Liaison» calls."
    - "The «Incident   Liaison» calls."
    - "The «Incident-Liaison» calls."
    - "> The Incident\n> Liaison calls."
    - "- The Incident\n  Liaison calls."
    - "The [Incident](https://a.example) Liaison calls."
    - "An «on call hero» wakes."
    - "Our «policies» differ."
    - "The «indices» and more."
    - "## The «Scribe»"
    - "| Role |\n|---|\n| «Scribe» |"
    - "Set `«P0»` now."
    - "    level: «P0»"
    - "<!-- «Scribe» -->"
    - "[notes](https://a.example/«scribe»)"
    - "![a «scribe»](a.png)"
    - "_«P0»_"
    - "~~«P0»~~"
    - "障害は«P0»です"
    - "«P0»를 선언"
    - "A «cafe\u0301» opens."
    - "It uses «node.js»."
    - "Cover is «24/7»."
    - "<div>«Scribe»</div>"
    - "The <«Scribe»> writes."
    - "«Scribe»™ is a tool."
    - "\ufeff«Scribe» writes."
    - "---\nrole: «Scribe»\n---\nText."
  accepted:
    - "Describe and transcribe it."
    - "**Sub**scribe here."
    - "Sub\u200bscribe here."
    - "It is scribed."
    - "P00, P0x, MP0 and P10."
    - "Use C and C+ here."
    - "See example.net today."
    - "Use HTTPS only."
    - "It goes to Google."
    - "One incident.\n\nLiaison work follows."
    - "| Incident | Liaison |\n|---|---|\n| a | b |"
    - "- Incident\n- Liaison"
    - "The nodexjs tool."
    - "Two cafeterias."
- code: forbidden-term
  contract: {forbidden_terms: [Lead, C], allowed_terms: [Comms Lead]}
  flagged: ["The Tech «Lead» decides.", "Written in «C»."]
  accepted: ["The Comms Lead decides.", "Written in C++ and C#.", "The leader decides."]
- code: forbidden-term
  contract: {forbidden_terms: [P0], response_format: json}
  flagged: ['{"level": "«\u00500»"}', '{"«P0»": 1}', '{"a": "x\n«P0»"}']
  accepted: ['{"level": "P01"}']
- code: term-not-allowed
  contract: {allowed_terms: [P1, P2, P3, SEV-1, SEV-2, Tier 1, Tier 2, S1, S2, IC], strict_lexicon: true}
  flagged: ["A «P0» wakes all.", "A «p4» waits.", "Two «P4s» wait.", "Levels P1-«P5» exist.", "A «SEV-3» waits.", "A «SEV3» waits.",
    "A «Sev 0» wakes all.", "Ask «Tier 3».", "A **«P**4» waits.", "```\nlevel: «P4»\n```", "这是«P4»事故", "A «P10» waits.", "An «S3» waits."]
  accepted: ["Watch p95 and P99 latency.", "P1s and p2s page.", "The MP4 and the P2P link.", "A SEV1 pages.", "Tier 2 answers.",
    "Keep it in an S3 bucket.", "See step 4.", "The top 4 wait.", "Q4 is busy.", "Frontier 3 is a name."]
- code: domain-terms-unused
  contract: {domain_terms: [WIP, StoryPoint, Lead Time, Dependency]}
  flagged: ["We swipe.", "The lead has time.", "<!-- WIP -->\nNothing."]
  accepted: ["Count story points.", "The lead\ntime fell.", "List the dependencies.", "The **wip** limit.", "## Dependencies\nNone."]
- code: greeting
  request: Design a cache
  flagged: ["«Hi», here it is.", "«Hey» team, read on.", "«Good morning»! Read on.", "**«Hello»** there.", "👋 «Hello»!",
    "«Dear» Sam,\n\nRead on.", "«Greetings».", "# Cache\n\n«Hello»! Read on.", "# «Hello»!\nRead on.", "> «Hi» all", "«Hi» Maria, read on.",
    "«Sure»! Here it is.", "«Certainly», here it is.", "«Of course». Read on.", "Great question! Read on.", "Thanks for asking.",
    "As an AI language model, I can help.", "I'm Syntra, your design assistant.", "I am a senior architect.",
    "As a senior software architect, I suggest a cache.", "Welcome to the cache design!", "«HELLO»", "«Hello» 👋", "«Hello» and welcome.",
    "<!-- draft -->\n«Hello».", "«你好»！这是设计。", "«Bonjour», voici.", "I'd be happy to help.", "\u200b«Hello»!", "«Hi» — read on.", "Hi I am Max."]
  accepted: ["High availability comes first.", "Hello World is the first sample.", "# Hello, World\nIt prints a line.", "Heyday traffic is cached.",
    "Welcome emails are cached.", "Greetings are translated.", "Greeting cards are cached.", "The cache says hello.", "It caches pages. Hello is a key.",
    "As a user, I want fast pages.", "As an engineer, I need logs.", "Morning traffic is high.", "Sure-footed eviction matters.", "`hello` is the first key.",
    "```\nHello!\n```", "\"Hello\" is the default value.", "Thanks to the cache, pages are fast.", "Here is the design.", "HI is the code of Hawaii.",
    "Great care goes into eviction.", "Hello messages keep the link alive.", "# Welcome\nThe page is cached.", "OK responses are cached.",
    "# Design\n## Templates\n> Hi team, the cache is down."]
- {code: greeting, request: "hey can you design a cache", accepted: ["Hello! Read on."]}
- {code: greeting, request: "Good morning! Design a cache", accepted: ["Hi there."]}
- {code: greeting, request: "Hello world app, please", flagged: ["Hello! Read on."]}
- {code: greeting, request: "Design a bot that says hello", flagged: ["Hello! Read on."]}
- {code: greeting, request: "Hi-res image cache", flagged: ["Hello! Read on."]}
- code: pipeline-leak
  request: Design a booking tool
  flagged: ["The critic flagged the retry policy.", "After the judge's feedback, retries were added.",
    "This document passed all quality gates.", "Per the system prompt, no greeting is used.", "My previous draft lacked risks.",
    "The previous draft failed the lexicon gate.", "The specialists disagreed on storage.", "As an AI, I cannot know this.",
    "I was instructed to avoid code.",
    "The **judge** approved this design.", "Here is the revised draft.",
    "The synthesizer merged the drafts.", "Based on feedback from the critic, slots are locked.", "Following the lexicon lock, headings are fixed.",
    "This version addresses the critic's objections.", "In this revised draft, risks are added.", "The other agents suggested a queue.",
    "## Agent outputs\nThree were merged.", "The draft was revised after the guardian rejected it.",
    "As the prompt instructs, there is no code."]
  accepted: ["A travel agent books the room.", "The app prompts for a date.", "Passengers board at gate B.", "The API gateway checks tokens.",
    "Each stage has an output contract.",
    "A specialist reviews the referral.", "Authors can restore an earlier draft.", "The data pipeline runs nightly.", "The user agent is logged.",
    "Each release must pass the quality gates in CI.", "A judge scores each entry.", "A guardian approves bookings for a child.",
    "The command prompt shows the slot.", "Drafts are saved every minute.", "The monitoring agent's output is shipped to storage.",
    "This design keeps drafts apart from bookings.", "As a specialist, I want to see referrals.", "The critical path is short.",
    "I merged the pull request.", "The bot says \"As an AI, I cannot book that\".", "`system prompt` is a column name.",
    "As an author, I want my previous draft restored.", "Each repair attempt is billed.", "The quality gate is Sonar.",
    "A speech synthesizer reads the slot aloud.", "The previous attempt failed, so the worker retries."]
- code: pipeline-leak
  request: Design an LLM review pipeline with a critic and a synthesizer
  flagged: ["As the synthesizer, I merged the drafts."]
  accepted: ["The synthesizer merges the specialists' drafts.", "The system prompt is versioned."]
- {code: pipeline-leak, request: Plan the bid to the city council, accepted: ["The council approved the budget."]}
- code: pipeline-leak
  request: Design a cache
  contract: {required_sections: [AGENT OUTPUTS, JUDGE CHECK]}
  accepted: ["## AGENT OUTPUTS\nThe specialists proposed two caches.\n## JUDGE CHECK\nThe judge approved this design."]
- code: secret
  flagged: ["password = \"«made-up-Pw1»\"", "The password is «Tr0ub4dor&3».", "```\nDB_PASSWORD=«s3cr3t-made-up»\n```", "api_key: «9f8e7d6c5b4a39281706made»",
    "```json\n{\"client_secret\": \"«Zm9vYmFy12345madeup»\"}\n```", "Authorization: Bearer «abc123def456made789up»", "Use «sk-made0up1key2for3tests4only».",
    "Key «AKIAMADEUPMADEUP0000» is live.", "«ghp_madeUp0123456789madeUp0123456789abcd»", "-----BEGIN RSA PRIVATE KEY-----\nMIIB",
    "redis://:«made-up-pw»@cache.example", "[db](mysql://app:«made-up-pw»@db.example/x)", "<!-- password: «hunter22» -->", "**Password:** «hunter22»",
    "The admin password is `«swordfish»`.", "Server=db;User Id=sa;Password=«swordfish»;", "https://a.example/?token=«a1b2c3d4e5f6made»",
    "curl -u admin:«made-up-pw» https://a.example", "eyJtYWRlIjoidXAifQ.eyJtYWRlIjoidXAifQ.bWFkZXVwbWFkZXVw", "Log in with password «Made4Up!x».",
    "| Password | «hunter22» |\n|---|---|", "AWS_SECRET_ACCESS_KEY=«made/Up0123456789madeUp/0123456789abcdEF»", "password: «correct-horse-battery-staple»",
    "```yaml\npassword: «swordfish»\n```", "The API key is «7c1f0b9e4d2a48made0up».", "password=«P@ss(w0rd)x»", "xoxb-1234567890-madeupmadeup"]
  accepted: ["The password is hashed with bcrypt.", "Password: required", "password: <your password>", "password = os.environ[\"DB_PASSWORD\"]",
    "api_key=YOUR_API_KEY", "password: ********", "API_KEY=${API_KEY}", "Authorization: Bearer <token>", "Bearer authentication is used.",
    "The token is 256-bit.", "Password: argon2id", "password: string", "The password is 12 characters or more.", "token = request.headers.token",
    "postgres://user:password@localhost/db", "https://a.example:8443/a@b", "sk-xxxxxxxxxxxxxxxxxxxxxxxx", "Use sk-learn-style-estimators-here.",
    "Commit 9f8e7d6c5b4a39281706f5e4d3c2b1a098765432 fixes it.", "The id is 123e4567-e89b-12d3-a456-426614174000.", "max_tokens=4096",
    "secret: /run/secrets/db", "password = get_password()", "password_min_length: 12", "The token is SHA-256 hashed.", "secret: {{ vault.db }}",
    "`password` is `required`.", "connect(password=password)", "The secret is \"rotated\" monthly.", "-----BEGIN PUBLIC KEY-----", "password: changeme",
    "| password | VARCHAR(255) |\n|---|---|", "Token: OAuth2", "The password is case-sensitive.", "Password: time-based-one-time", "Password: time-b&#97;sed-one-time", "next_page_token: \"abc123\"",
    "secretName: db-credentials-v2", "The password [1] is reset by email.", "Reset password FR-12 is done.", "The token is valid-for-24h."]
