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
  in future, added later, come later, comes later, for later, until later, left for, can wait]
# A sentence with one of these weighs or recalls a choice, and makes none.
asides: [considered, evaluated, compared, alternative, alternatives, rejected, would, legacy, previously, formerly,
  used to, no longer, elsewhere, another team, another system, may ask, might ask, may want, might want, may expect,
  might expect, will ask, could ask, ask for, asked for, requests for, lack of, absence of, unnecessary]
# What follows one of these is what is not chosen.
contrasts: [instead of, rather than, unlike, in place of, as opposed to, versus, vs, vs., than, away from, replace,
  replaces, replacing, replaced, except, apart from, other than, old]
exclusion_titles: [non goals, non goal, nongoals, out of scope, not in scope, exclusions, excluded, not included,
  not planned, "won't do", "won't have", will not, not doing, not building]
aside_titles: [future, later, alternatives, alternative, rejected, considered, open questions, deferred, background,
  current state]
# With one of these before it, a sentence builds the thing even under a heading of exclusions.
building_verbs: [takes, builds, build, provides, implements, implement, supports, accepts, offers, adds, add, handles,
  processes, includes, ships, lets, allows, stores, uses]

# Building any of an entry's phrases builds the non-goal that it names.
instances:
  user accounts: [sign-in, sign-up, user profile, password reset, create an account]
  accounts: [sign-in, sign-up, password reset]
  login: [password reset, single sign-on, sso, oauth]
  payment: [charge card, stripe, paypal, card checkout]
  online payment: [payment gateway, payment processor, card checkout, stripe, paypal, pay at checkout]
  mobile app: [ios app, android app, iphone app, phone app, ios client, android client, mobile client, react native]
  database: [postgres, postgresql, mysql, mariadb, sqlite, mongodb, dynamodb, cassandra]
  persistence: [database, postgres, postgresql, mysql, sqlite, mongodb]
  cloud: [aws, azure, gcp, s3]
  offline mode: [offline sync, offline cache, offline editing, works offline]
  gui: [graphical interface, web interface, web ui]
  internationalization: [translated, localization, localisation, i18n]
  notifications: [push message, email reminder, sms reminder]
# These hold a non-goal's words and are something else.
lookalikes: [web app, web apps, web application, mobile-friendly, mobile browser, mobile browsers, mobile web,
  mobile number, service account, service accounts]

# To lock one choice of a group is to turn down the others. A slash joins the spellings of one choice,
# and a spelling with a capital is matched as written.
rivals:
  database: [postgresql/postgres, mysql, mariadb, sqlite, mongodb/mongo, dynamodb, cassandra, Oracle, sql server/mssql,
    cockroachdb, couchdb, firestore, neo4j, cosmos db, redis, clickhouse]
  cache: [redis, memcached, hazelcast, valkey]
  queue: [kafka, rabbitmq, sqs, nats, activemq, Pulsar, kinesis]
  search: [elasticsearch, opensearch, solr, algolia, meilisearch, typesense]
  cloud: [aws/amazon web services, azure, gcp/google cloud, heroku, digitalocean, hetzner, on-premises/on-prem/on-premise]
  language: [python, java, Go/golang, Rust, Ruby, php, c#, c++, kotlin, scala, elixir, typescript/javascript/node.js]
  frontend: [React, vue/vue.js, Angular, svelte, Ember]
  backend: [django, Flask, fastapi, Rails, Express, Spring, laravel, asp.net]
  api: [REST/restful, graphql, grpc, SOAP]
  format: [json, xml, yaml, csv, protobuf, avro, parquet, toml]
  orchestration: [kubernetes/k8s, Nomad, docker swarm, ECS]
  provisioning: [terraform, pulumi, cloudformation]
  ci: [github actions, gitlab ci, jenkins, circleci]
  payments: [Stripe, paypal, adyen, braintree]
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
# Projects often use several of these at once, so a decision must name the subject or say "only".
mixable: [format, channel, timing, state, time]
# A decision that names only these is made for the whole system.
general_purposes: [store, data, database, build, write, run, host, deploy, implement, language, code, backend, service,
  app, primary, main, single, framework, stack, platform, architecture, style, provider, go, standard, server]
# Another choice that is used for one of these is no rival. Among databases this holds for Redis alone.
side_uses:
  database: [cache, queue, lock, index, rate, session, counter]
  language: [page, frontend, client, browser, ui, script, test, sdk, mobile]
# "Only roles: A, B" rules out other titles that end in one of these.
role_words: [lead, manager, engineer, commander, coordinator, officer, liaison, scribe, director, owner, analyst]
actors: [user, guest, admin, editor, customer, member, visitor, staff, manager, employee, moderator, viewer, owner, intern,
  anyone, everyone, anybody, everybody, author, operator, patient, student, teacher, reader]
# These verbs all speak of how long something is kept.
retention: [keep, store, delete, expire, live, last, valid]
# A figure beside one of these is no breach of a limit on each single thing.
aggregates: [cached, bucket, volume, memory, ram, disk, total, in all, altogether, quota, combined, overall, cumulative, test, tests, tested, today, currently, now,
  previously, used to, alert, alerts, alarm, warn, warns, fail, fails, error, split, 413]
# These words of a limit are not its subject.
bounding: [limit, maximum, max, minimum, min, cap, exceed, size, set, accept, exactly, time, long, large, handle, serve,
  target, rate]
