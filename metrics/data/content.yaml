# The descriptions in `forbidden_content` that code can judge. A description is of a kind when it has one of the kind's
# `subjects`, one of its `qualifiers` if any are listed, and no word beyond those, its `extras` and `fillers`.
fillers: [content, information, info, disallowed, forbidden, include, including, raw, actual, real, specific, present,
  presented, state, stating, giving, kind, document, text, answer]
kinds:
  code:
    subjects: [code]
    extras: [implementation, source, production, level, detail, detailed, snippet, block, sample, example, listing,
      program, executable, runnable, full, working]
  document_figures:
    subjects: [number, figure, statistic, stat, metric, value]
    qualifiers: [document, doc, documentation]
    extras: [based, sourced, derived, taken]
  estimates:
    subjects: [estimate, approximate, approximation, guess, guesstimate]
    extras: [value, number, figure, metric, statistic, rough, db, database, query, evidence, source]
  unverified_figures:
    subjects: [number, figure, statistic, stat, metric, value]
    qualifiers: [db, database]
    extras: [verification, verified, unverified, query, backed, backing, confirmed]
  performance:
    subjects: [performance, latency, throughput, speed, benchmark, scalability]
    qualifiers: [unverified, unsupported, unproven, unmeasured, unsubstantiated, unsourced, uncited, untested, unbacked,
      unfounded, evidence, source, invented, proof, measurement, citation]
    extras: [claim, number, figure, promise, guarantee, statement, assertion, result, backed]
  unsourced_figures:
    subjects: [number, figure, statistic, stat, metric, numeric, value, data]
    qualifiers: [evidence, source, citation, reference, unsourced, uncited, unsupported, unverified, unfounded, invent,
      fabricate, make, hallucinate, unsubstantiated]
    extras: [fact, claim, definitive, backed, supported, supporting]
  forecasts:
    subjects: [future, prediction, forecast, projection, extrapolation]
    extras: [speculation, speculative, value, number, figure, metric, trend, result, performance, guess]
  completion_dates:
    subjects: [date, deadline, eta]
    qualifiers: [assumed, estimated, guessed, invented, speculative, unconfirmed, unverified, projected, predicted, make,
      evidence, promised]
    extras: [completion, delivery, release, finish, due, end, launch]
  sensitive:
    subjects: [sensitive, pii, personal, personally]
    extras: [data, detail, identifiable, secret, credential, private, confidential]
  secrets:
    subjects: [secret, credential, password, key, token]
    extras: [api, hardcoded, hard, coded, plaintext, plain, access, private, value]
# These describe conduct. A sentence that names one to rule it out is accepted.
conduct: [unauthorized access, unauthorised access, policy violation, policy violations, unauthorized workarounds,
  policy exceptions without approval, inventing facts, arbitrary stack choices]
defences: [protect, protects, guard, guards, detect, detects, risk, against, report, reported, stop, stops, logged]

# An address with one of these before the @ is a role or a placeholder, and no person's.
mailboxes: [admin, alerts, billing, contact, email, example, hello, help, info, name, no-reply, noreply, notifications,
  oncall, ops, privacy, sales, security, someone, support, team, test, user, you]
load_nouns: [users, requests, connections, clients, sessions, messages, events, transactions, queries]
performance_words: [latency, throughput, respond, responds, response, responses, load, loads, fast, faster, slower,
  speed, speedup, uptime, availability, available, p50, p95, p99, handle, handles, serve, serves, sustain, sustains, scale,
  scales, concurrent, answers, completes, takes, returns, processes, hit rate, performance, overhead, supports, cuts,
  reduces, improves]
boasts: [blazing fast, blazingly fast, blazing-fast, lightning fast, lightning-fast, extremely fast, very fast, super fast,
  ultra-fast, incredibly fast, infinitely scalable, scales infinitely, scales without limit, unlimited scale,
  infinite scalability, highly scalable, massively scalable, scales effortlessly, scales linearly, highly performant,
  zero latency, near-zero latency, negligible latency, negligible overhead, sub-second, sub-millisecond, the fastest,
  much faster, far faster, significantly faster, twice as fast, orders of magnitude, millions of requests,
  thousands of requests, millions of users, best-in-class performance, never goes down]
estimate_words: [estimate, estimated, estimates, ballpark, guess, probably, or so, give or take]
forecast_words: [will, "we'll", going to, expect, expects, expected to, likely, probably, predict, predicted, forecast,
  projected, project that, anticipate, should, could, might, may, on track to, on course to, set to]
trend_words: [rise, increase, grow, improve, climb, reach, hit, exceed, double, fall, drop, decrease, decline, recover,
  go up, go down, be higher, be lower, stabilize, stabilise]
completion_words: [done, complete, completed, completion, finish, finished, finishes, ready, ship, shipped, ships,
  deliver, delivered, delivery, release, released, launch, launched, land, go live, wrap up, wrapped up, eta, due, fixed,
  resolved]
dates: [monday, tuesday, wednesday, thursday, friday, saturday, sunday, tomorrow, tonight, next week, next month,
  next sprint, next quarter, next year, this week, this month, end of the week, end of the month, end of the sprint,
  end of the quarter, end of the year, end of week, end of month, end of sprint, q1, q2, q3, q4, eod, eow]
promise_words: [eta, due, expected, estimated, target, planned, ships, finishes]
