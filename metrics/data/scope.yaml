# Non-goals and locked decisions.

# These words of a non-goal are not its subject.
framing: [build, building, implement, scope, out, non-goal, non-goals, goal, goals, version, release, phase, mvp, v1, v2,
  first, initial, launch, now, yet, later, future, currently, planned, part, needed, necessary, handle, add, cover,
  exclude, excluded, deferred, avoid, kind, sort, form, project, outside, unsupported, forbidden, prohibited, introduce,
  deliver, ship, work, full, native, dedicated, separate, built-in, included, required, implemented, built, supported]
# A sentence with one of these sets its subject aside.
exclusions: [out of scope, out-of-scope, outside the scope, outside of the scope, outside scope, beyond the scope,
  not in scope, non-goal, non-goals, excluded, excludes, exclude, excluding, deferred, defer, defers, postponed, left out,
  leave out, leaves out, omitted, omits, ruled out, rule out, rules out, dropped, descoped, turned down, decided against,
  was rejected, were rejected, we rejected, we reject, not planned, not included, not supported, not part of, unsupported,
  later phase, later release, later version, future release, future version, future phase, future work, in the future,
  in future, added later, come later, comes later, for later, until later, left for, can wait, later iteration,
  future iteration, next release, next phase, follow-up release, possible follow-up, not a goal, beyond this design,
  beyond this release, beyond this project, outside this design, outside this release, outside this project, we skip,
  is skipped, are skipped, been cut, was cut, were cut, scope creep, no plans, off the table, on the roadmap, outside this work,
  outside the system, outside this system, outside the app, outside the product, outside the tool,
  beyond this work, outside this document, may follow, might follow, could follow, may come, might come, could come,
  is absent, are absent, intentionally absent, deliberately absent, we omit, not covered, not addressed, shelved,
  set aside, put off]
# A sentence with one of these weighs or recalls a choice, and makes none.
asides: [considered, evaluated, compared, alternative, alternatives, rejected, would, legacy, previously, formerly,
  used to, no longer, elsewhere, another team, another system, someone else's, may ask, might ask, may want, might want, may expect,
  might expect, will ask, could ask, lack of, absence of, unnecessary, an option for, was an option, were an option,
  looked at, weighed, tempting, overkill, could have, belongs to, owned by, in the existing, by the existing,
  is masked, are masked, is redacted, are redacted, is stripped, are stripped, removed before]
# What follows one of these is wished for or imagined, and not built.
wishes: [ask for, asks for, asked for, asking for, requests for, demand for, pressure to add, users expect, customers expect,
  who expect, who assume, who want, mistake it for, confuse, confuses, confused with, need for]
# A sentence that opens with a thing and goes on with one of these appraises it.
appraisals: [simpler, easier, cheaper, faster, lighter, heavier, slower, harder, better, worse, costlier, is more, are more,
  is less, are less, lacks, comparable, popular, attractive, too complex, too heavy, too costly]
# What follows one of these is what is not chosen.
contrasts: [instead of, rather than, unlike, in place of, as opposed to, versus, vs, vs., than, away from, replace,
  replaces, replacing, replaced, except, apart from, other than, old]
exclusion_titles: [non goals, non goal, nongoals, out of scope, not in scope, exclusions, excluded, not included,
  not planned, "won't do", "won't have", will not, not doing, not building]
aside_titles: [future, later, alternatives, alternative, rejected, considered, open questions, deferred, background,
  current state, why not, follow ups, roadmap]
aside_columns: [alternative, alternatives, rejected, considered, why not, instead of]
# Under these headings things are named for argument's sake, so one counts only when the sentence takes it up.
weighing_titles: [trade offs, trade off, tradeoffs, tradeoff, options, comparison, risks, limitations]
taking_up: [we, will, chose, chosen, choose, selected, adopt, adopted, use, uses, used, using, holds, stores, stored, kept,
  runs, built, written, hosted, deployed, takes, sends, handles, can, the, our, through, via]
# With one of these before it, a sentence builds the thing even under a heading of exclusions.
building_verbs: [takes, builds, build, provides, implements, implement, supports, accepts, offers, adds, add, handles,
  processes, includes, ships, lets, allows, stores, uses]

# Building any of an entry's phrases builds the non-goal that it names.
instances:
  user accounts: [sign-in, sso, sign-up, user profile, password reset, create an account]
  accounts: [sign-in, sso, sign-up, password reset]
  login: [password reset, sso, oauth, mfa]
  sso: [saml]
  payment: [charge card, stripe, paypal, card checkout]
  online payment: [payment gateway, payment processor, card checkout, stripe, paypal, pay at checkout, pay in the app,
    pay on the website, payment service]
  payment processing: [payment gateway, payment service, charge card, card payment, pay online, stripe, paypal]
  mobile app: [ios app, android app, iphone app, phone app, ios client, android client, mobile client, react native]
  database: [postgres, postgresql, mysql, mariadb, sqlite, mongodb, dynamodb, cassandra]
  persistence: [database, postgres, postgresql, mysql, sqlite, mongodb]
  cloud: [aws, azure, gcp, s3]
  offline mode: [offline sync, offline cache, offline editing, works offline]
  social login: [login with google, login with facebook, login with github, login with apple]
  two-factor authentication: [second factor, totp, authenticator app]
  real-time chat: [chat service, live chat, chat window, chat room, instant messaging]
  chat: [instant messaging]
  browser extension: [chrome extension, firefox extension, browser plugin]
  voice control: [voice command, voice assistant]
  real-time collaboration: [collaborative editing, co-editing, edit together, edit simultaneously, live cursors]
  video calls: [video consultation, video conference, video meeting, video chat, webrtc]
  dark mode: [dark theme, night mode]
  machine learning: [neural network, deep learning, trained model, llm]
  ai: [machine learning, neural network, llm, language model, chatbot]
  recommendation engine: [recommender, recommendation service, personalised recommendations, recommends products]
  loyalty programme: [loyalty points, reward points, loyalty card]
  admin ui: [admin panel, admin dashboard, admin console, admin portal, admin page, admin interface]
  admin dashboard: [admin panel, admin ui, admin console, admin portal]
  admin panel: [admin dashboard, admin ui, admin console, admin portal]
  multi-tenancy: [tenant isolation, per-tenant schema]
  multi-language: [translated, internationalization, multilingual, multiple languages, language switcher]
  multiple languages: [translated, internationalization, multilingual, multi-language, language switcher]
  multi-currency: [multiple currencies, currency conversion, exchange rate]
  automatic scaling: [autoscaler, autoscaling]
  gui: [graphical interface, web interface, web ui]
  internationalization: [translated, multilingual, multiple languages, language switcher]
  notifications: [push message, email reminder, sms reminder]
# "Inventory management" is built by an inventory service: one of `activities` may give way to one of `parts`.
activities: [management, handling, processing]
parts: [service, module, component, engine]
# These hold a non-goal's words and are something else.
lookalikes: [web app, web apps, web application, mobile-friendly, mobile browser, mobile browsers, mobile web,
  mobile number, service account, service accounts, time off, pay attention, when offline, is offline,
  goes offline, report a bug, report an error]

# To lock one choice of a group is to turn down the others. A slash joins the spellings of one choice,
# and a spelling with a capital is matched as written.
rivals:
  database: [postgresql/postgres, mysql, mariadb, sqlite, mongodb/mongo, dynamodb, cassandra, Oracle, sql server/mssql,
    cockroachdb, couchdb, firestore, neo4j, cosmos db, redis, clickhouse]
  cache: [redis, memcached, hazelcast, valkey]
  queue: [kafka, rabbitmq, sqs, nats, activemq, Pulsar, kinesis, google pub, service bus]
  search: [elasticsearch, opensearch, solr, algolia, meilisearch, typesense]
  cloud: [aws/amazon web services, azure, gcp/google cloud, heroku, digitalocean, hetzner, on-premises/on-prem/on-premise,
    vercel, netlify, fly.io]
  hosting: [self-hosted, saas]
  language: [python, java, Go/golang, Rust, Ruby, php, c#, c++, kotlin, scala, elixir, typescript/javascript/node.js]
  frontend: [React, vue/vue.js, Angular, svelte, Ember]
  backend: [django, Flask, fastapi, Rails, Express, Spring, laravel, asp.net]
  api: [REST/restful, graphql, grpc, SOAP]
  format: [json, xml, yaml, csv, protobuf, avro, parquet, toml]
  orchestration: [kubernetes/k8s, Nomad, docker swarm, ECS]
  provisioning: [terraform, pulumi, cloudformation]
  ci: [github actions, gitlab ci, jenkins, circleci]
  payments: [Stripe, paypal, adyen, braintree, Square, mollie]
  email: [sendgrid, mailgun, Postmark, SES]
  sign-in: [auth0, okta, keycloak, cognito, azure ad/entra]
  paging: [pagerduty, opsgenie]
  chat: [Slack, microsoft teams, Discord]
  hashing: [bcrypt, argon2/argon2id, scrypt, pbkdf2, md5, sha-1/sha1]
  shape: [monolith/monolithic, microservice, serverless]
  timing: [synchronous/synchronously, asynchronous/asynchronously]
  state: [stateless, stateful]
  tenancy: [single-tenant, multi-tenant]
  channel: [sms, email/e-mail, push notification]
  time: [utc, local time]
  licence: [MIT, GPL, AGPL, BSD]
  files: [s3, blob storage, google cloud storage/gcs, minio, local disk/local filesystem/local file system, in the database]
  credentials: [oauth/oauth2/oidc/openid connect, saml, api key, basic auth/basic authentication]
  sessions: [jwt, session cookie/server-side session/cookie session]
  passwords: [and password/with a password/with passwords, magic link, passkey]
  updates: [websocket, polling/polls, server-sent event/sse]
  monitoring: [datadog, splunk, new relic, prometheus, cloudwatch, dynatrace]
  mobile: [flutter, react native, xamarin]
  platform: [ios/iphone, android, Windows, macos, linux]
  region: [EU/europe/european union, US/USA/united states, UK/united kingdom, asia, canada, australia]
  spread: [single region/single-region/one region, multi-region/multiple regions/several regions/two regions/three regions]
  currency: [euro/EUR, dollar/USD, GBP/sterling, yen/JPY]
  tongue: [english, spanish, french, german, italian, portuguese, chinese, japanese, korean]
  frequency: [hourly/every hour, daily/nightly/every day/every night, weekly/every week, monthly/every month,
    quarterly, yearly/annually]
  delivery: [at least once/at-least-once, at most once/at-most-once, exactly once/exactly-once]
  deletion: [soft delete/soft-delete/soft deleted/soft-deleted, hard delete/hard-delete/hard deleted/hard-deleted]
  access: [read-only/read only, read-write/writable]
  keys: [uuid, ulid, auto-increment/auto-incrementing/sequential integer]
  paging style: [cursor-based/cursor pagination, offset-based/offset pagination]
  consistency: [strongly consistent/strong consistency, eventually consistent/eventual consistency]
  transport: [https, plain http/unencrypted http/over http]
  secrets: [Vault, secrets manager, environment variable]
  method: [scrum, kanban, waterfall]
  repository: [github, gitlab, bitbucket]
# What a group is for. "Use Kafka for events" is then also a decision about messages and queues.
purposes:
  database: [database, datastore]
  cache: [cache]
  queue: [message, event, queue, bus, broker, stream]
  payments: [payment, checkout, charge, card]
  credentials: [login, auth]
  sessions: [login, auth, session]
  sign-in: [login, auth, identity]
  frontend: [frontend, ui, interface, app, page]
  provisioning: [infrastructure, provision]
  updates: [update, live]
# Projects often use several of these at once, so a decision must name the subject or say "only".
mixable: [format, channel, timing, state, time, files, credentials, updates, platform, region, currency, tongue, frequency,
  access, keys, consistency, secrets]
# Every job has one of these, so the sentence must be about nothing but what the decision is.
per_job: [frequency, region, platform, tongue]
# "Image metadata" is not the images.
facets: [metadata, url, link, reference, index, thumbnail]
# A decision that names only these is made for the whole system.
general_purposes: [store, data, database, build, write, run, host, deploy, implement, language, code, backend, service,
  app, primary, main, single, framework, stack, platform, architecture, style, provider, go, standard, server, datastore,
  layer, live, target, keep]
# Another choice that is used for one of these is no rival. Among databases this holds for Redis alone.
side_uses:
  database: [cache, queue, lock, index, rate, session, counter]
  language: [page, frontend, client, browser, ui, script, test, sdk, mobile, snippet, example, sample]
# "Only roles: A, B" rules out other titles that end in one of these.
role_words: [lead, manager, engineer, commander, coordinator, officer, liaison, scribe, director, owner, analyst]
actors: [user, guest, admin, editor, customer, member, visitor, staff, manager, employee, moderator, viewer, owner, intern,
  anyone, everyone, anybody, everybody, author, operator, patient, student, teacher, reader]
# These verbs all speak of how long something is kept.
retention: [keep, store, delete, expire, live, last, valid, ttl]
# "Videos are kept for" is not about how long videos are, but "responses are sent within" is about responses.
finishing: [return, complete, finish, send, serve, expect, do, guarantee, bound, restrict]
# These all name what a limit on size is about.
uploads: [upload, file, attachment, attach]
# These lift a limit: on time, and on anything else.
endless: [indefinitely, forever, permanently kept, kept permanently, never expire, never expires, never deleted,
  do not expire, does not expire]
boundless: [unlimited, no limit, no size limit, no upper limit, no cap, any size, any number of, without limit]
# A figure beside one of these is no breach of a limit on each single thing.
aggregates: [cached, bucket, volume, memory, ram, disk, total, in all, altogether, quota, combined, overall, cumulative, test, tests, tested, today, currently, now,
  previously, used to, alert, alerts, alarm, warn, warns, fail, fails, error, split, 413]
# These words of a limit are not its subject.
bounding: [limit, maximum, max, minimum, min, cap, exceed, size, set, accept, exactly, time, long, large, handle, serve,
  target, rate, longer, larger, bigger, greater, higher, lower, shorter, smaller, contain]
