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
# A part of a request with one of `chat`, and none of `demands`, is a remark that a requirement may leave out.
chat: [i, "i'm", "i'd", we, "we're", "we've", "we'd", us, you, them, people, "it's", "that's", that, please, because, but,
  though, actually, obviously, honestly, btw, yes, ok, okay, fine, agreed, right, thanks]
demands: [must, shall, should, need, needs, want, wants, can, cannot, "can't", has to, have to, only, never, unless, except]
# One of these in a clause denies it, as "not" does.
denials: [denied, denies, deny, blocked, blocks, prevented, prevents, prevent, forbidden, forbids, prohibited, prohibits,
  refused, refuses, refuse, rejected, rejects, reject, disallowed, disallows, disabled, barred, excluded, excludes,
  unsupported, unavailable, impossible, out of scope, hidden from, avoid, avoids, avoided, lacks, banned]
conditions: [if, when, whenever, unless, until, should]
# A sentence that drops the words after one of these says more than its source.
condition_openers: [if, when, whenever, once, provided, providing that, as long as, so long as, subject to, on condition,
  in case, in the event, assuming, until, only after, only with, only for, only while]
exception_openers: [except, unless, apart from, other than, excluding, with the exception of, save for, save on, aside from,
  barring]
cause_openers: [because, due to, owing to, caused by, resulted from, results from, as a result of, thanks to]
# To say one step of a scale for another changes the meaning. From the first step to the last is an error.
scales:
  duty:
    must: [must, shall, required, mandatory, compulsory, obliged, has to, have to]
    should: [should, recommended, encouraged, advised]
    may: [may, can, optional, allowed, permitted, free to, able to, allow, allows, let, lets, enable, enables]
  certainty:
    will: [will, certainly, definitely]
    likely: [probably, likely]
    might: [might, could, may, possibly, perhaps]
  amount:
    all: [all, every, each, always, any, anyone, everyone, everybody]
    most: [most, many, mostly, usually, often]
    some: [some, a few, several, sometimes, occasionally, rarely]
# Two things may change places around these with no change of meaning.
joiners: [and, or, nor, but, while, is, are, was, were, with]
# Where the entailment model finds a contradiction, one of a pair in each sentence confirms it, as does a prefix like "un".
opposites: {increase: decrease, rise: fall, grow: decline, up: down, public: private, manual: automatic, online: offline,
  pass: fail, above: below, more: less, before: after, first: last, higher: lower, faster: slower, enable: disable,
  approve: reject, open: closed, show: hide, keep: delete, free: pay, shared: separate, early: late}
