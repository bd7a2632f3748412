# What lets two sentences be compared. Words are matched by their stems.

# Each entry's words mean the same as its name.
synonyms:
  pay: [payment]
  delete: [remove, removal, erase, purge]
  add: [create, creation]
  edit: [change, modify, update, amend]
  pick: [choose, select, choice]
  get: [receive, obtain]
  show: [display, view, see, list]
  send: [deliver, delivery, dispatch]
  store: [save, persist, storage, persistence]
  keep: [retain, retention, hold]
  book: [reserve, reservation]
  cost: [budget, spend]
  buy: [purchase]
  plan: [planner]
  search: [find, look up, lookup]
  notify: [notification, alert]
  respond: [response, reply, answer, latency]
  start: [startup, start-up, launch, begin]
  free: [vacant]
  uptime: [availability, available]
  sms: [text message, text messages]
  email: [e-mail, e-mails, mail]
  admin: [administrator]
  app: [application]
  database: [db]
  login: [log in, logs in, logged in, logging in, log-in, sign in, signs in, signed in, signing in, sign-in, signin,
    log on, authenticate, authentication]
  signup: [sign up, signs up, signing up, sign-up, register, registration]
  timeout: [time out, times out, timed out, time-out]
  realtime: [real-time, real time]
  online: [on-line]
  photo: [image, picture]
  visit: [appointment]
  analytics: [analysis]
  retry: [reattempt]
  cancel: [cancellation]
  multitenant: [multi-tenant, multi-tenancy, multitenancy]
  onpremises: [on-premises, on-premise, on-prem, on premises]
  serverside: [server-side]
  clientside: [client-side]
  readonly: [read-only]
  sso: [single sign-on, single sign on]
  mfa: [2fa, two-factor authentication, multi-factor authentication, two-factor, multi-factor]
  ml: [machine learning, machine-learning, ml model, ml-based, ml pipeline]
  ai: [artificial intelligence]
  sync: [synchronise, synchronisation]
  internationalization: [internationalisation, localization, localisation, i18n]
  program: [programme]
  multiple: [multi]
  checkout: [check out, checks out, checking out, check-out]
  subscribe: [subscription]
  config: [configuration]
  advert: [ads, advertising, advertisement]
  waitlist: [waiting list, waiting lists, wait list, wait lists]
  geolocation: [gps]
  verify: [verification]
# These say little of what a requirement or decision is about.
light_words: [use, using, system, need, require, allow, enable, support, provide, ensure, make, want, take, feature,
  product, solution, tool, capability, functionality, ability, possible, based, way, thing, include, offer, stay, remain]
# These hold a word that does not have its usual sense.
idioms: [into account, accounts for, account for, in order to, for example, for instance, in addition, as well,
  at the same time, in case, in place, a number of]
# These point to a source, join sentences or pad them, and claim nothing.
padding: [see, source, evidence, passage, text, according, given, mention, state, say, note, explain, describe, suggest,
  indicate, highlight, discuss, focus, refer, imply, appear, seem, question, answer, information, follow, cite, reference,
  summary, summarize, conclusion, detail, overall, additionally, furthermore, moreover, alternatively, first, second,
  third, finally, lastly, next, step, specifically, main, brief, context, important, various, several, different,
  certain, particular, generally, typically, usually, often, simply, sure, help, involve, consider, depend, mean,
  process, method, option, factor, example, type, able, good, well, related, regarding]
# A sentence with one of these speaks of its writer or its sources.
commentary: [i, "i'm", "i've", "i'd", let me, unable to answer, not mention, not mentioned, not explicitly, not specified,
  not specify, not provide, not provided, not say, not state, not stated, no information, no mention, not contain]
# One of these in a clause denies it, as "not" does.
denials: [denied, denies, deny, blocked, blocks, prevented, prevents, prevent, forbidden, forbids, prohibited, prohibits,
  refused, refuses, refuse, rejected, rejects, reject, disallowed, disallows, disabled, barred, excluded, excludes,
  unsupported, unavailable, impossible, out of scope, hidden from, avoid, avoids, avoided, lacks, banned]
conditions: [if, when, whenever, unless, until, should]
# A sentence that has one of a pair goes against one that has only the other.
opposites: {required: optional, mandatory: optional, increase: decrease, rise: fall, encrypted: unencrypted,
  synchronous: asynchronous, synchronously: asynchronously, stateless: stateful, public: private, manual: automatic,
  manually: automatically, ascending: descending, online: offline, mutable: immutable, passed: failed, above: below,
  before: after, higher: lower, faster: slower, enabled: disabled, approved: rejected, "on time": late}
