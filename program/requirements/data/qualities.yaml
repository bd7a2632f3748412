# Qualities that authors ask for without a figure. Nothing is asked when another statement on the same subject has a
# metric or unit named in `given_by`. `shapes_design` makes the question blocking when no statement has one. `names` are
# vague only in a quality that has no figure at all. A `detail` is a gap in a feature, and is asked about wherever it stands.
vague:
  speed:
    topic: Response time
    shapes_design: true
    needs_figure: true
    given_by: [latency, startup_time, duration]
    words: >-
      fast, faster, quick, quickly, quicker, rapid, rapidly, speedy, snappy, swift, swiftly, slow, sluggish, laggy,
      lag, no lag, low latency, low-latency, minimal delay, minimal latency, without delay, no noticeable delay,
      performant, high performance, high-performance, good performance, great performance, perform well, smooth,
      smoothly, stay responsive, remain responsive, feel responsive, and responsive, very responsive, instant,
      instantaneous, instantly, lightning-fast, super-fast, reasonable time, acceptable time, timely
    names: performance, latency, response time, response times, speed
    ask: How fast, in seconds or milliseconds?
    proposes: a response time
  load:
    topic: Expected load
    shapes_design: true
    needs_figure: true
    given_by: [concurrency, throughput, capacity]
    words: >-
      scalable, scale well, scales well, scale to, scale up, must scale, should scale, to scale, at scale, scalability,
      large scale, large-scale, massive scale, high throughput, high concurrency, high-volume, high-traffic, web-scale, any load, big data
    names: scale, throughput, concurrency
    amounts: >-
      lots of, a lot of, loads of, tons of, plenty of, many, large, huge, massive, heavy, high, big, enormous,
      large number of, large numbers of, large amounts of, huge number of, huge numbers of, high number of,
      thousands of, millions of, growing number of, spikes in, peak
    things: >-
      users, people, customers, visitors, traffic, load, loads, volume, volumes, requests, transactions, orders,
      connections, players, events, data, datasets, storms, crowds, demand, spikes, devices, viewers, shoppers
    ask: How many users or requests at once, at the busiest time?
    proposes: the load to build for, and says how it would grow
  availability:
    topic: Availability
    shapes_design: true
    needs_figure: true
    given_by: [availability, recovery_time]
    words: >-
      highly available, high availability, always available, always up, always on, reliable, rock solid, rock-solid,
      never go down, never goes down, never be down, minimal downtime, little downtime, good uptime, high uptime,
      resilient, fault tolerant, fault-tolerant, dependable
    names: uptime, availability, reliability, downtime
    ask: What share of the time must it be up, or how long may an outage last?
    proposes: an uptime target
  security:
    topic: Security
    words: secure, securely, good security, strong security, highly secure, hack-proof
    ask: What must be protected, and from whom?
    proposes: what to protect and how
    given_by: [checkable]
  usability:
    topic: Usability
    words: >-
      easy to use, easy-to-use, simple to use, user-friendly, user friendly, intuitive, easy to learn, seamless,
      seamlessly, modern, beautiful, attractive, look good, look nice, look great, slick, good ux, great ux
    ask: Which task should a new user manage unaided, and in how long?
    proposes: a task to try it on
    given_by: [learning_time]
  cost:
    topic: Cost
    words: cheap, affordable, low cost, low-cost, inexpensive, cost-effective
    ask: What is the most that it may cost?
    proposes: a ceiling
    kind: constraint
    needs_figure: true
    given_by: [USD, EUR, GBP]
  count:
    topic: Limit
    detail: true
    needs_figure: true
    given_by: [count]
    words: repeatedly, too often, too many times
    amounts: >-
      several, multiple, repeated, too many, a few, a number of, a certain number of, a set number of,
      a limited number of, a maximum number of, excessive, consecutive
    things: attempts, tries, retries, failures, times, sign-ins, logins, log-ins, errors, warnings, reminders, no-shows
    ask: How many?
    proposes: the number
  period:
    topic: Period
    detail: true
    needs_figure: true
    given_by: [ms]
    words: temporarily, for a while, after a while, too long, shortly before, shortly after, well in advance, in good time
    amounts: a period of, some, a short, a certain, a limited, a set, a fixed, a long, a reasonable, an extended, prolonged
    things: time, period, inactivity, while, delay, interval, duration
    ask: How long is that?
    proposes: the period
  frequency:
    topic: Frequency
    detail: true
    given_by: [interval, freshness]
    words: periodically, at regular intervals, from time to time, on a regular basis
    ask: How often?
    proposes: the interval
  size:
    topic: Size limit
    detail: true
    needs_figure: true
    given_by: [bytes]
    words: oversized
    amounts: large, big, huge
    things: files, uploads, attachments, images, videos
    ask: How large?
    proposes: the size
  other:
    words: >-
      robust, flexible, efficient, efficiently, maintainable, adequate, adequately, as appropriate, as needed,
      as necessary, sufficient, state of the art, state-of-the-art, best in class, best-in-class, high quality,
      high-quality, and so on, etc
    ask: How would a test decide this?

# The metric of a non-functional requirement: the first row whose unit is among its figures and whose words, if it
# has any, are in its text. `most` is the largest figure that the row takes.
metrics:
  - {name: availability, unit: percent, words: "available, availability, uptime, up time, online, of the time, sla"}
  - {name: recovery_point, unit: ms, words: "rpo, lost, lose, data loss"}
  - {name: recovery_time, unit: ms, words: "rto, restore, restored, recover, recovers, recovery, outage, failover, downtime"}
  - {name: retention, unit: ms, words: "kept, retain, retained, retention, stored for, deleted, purged, archived"}
  - {name: startup_time, unit: ms, words: "startup, start-up, start up, boot, boots, launch, launches, cold start"}
  - {name: freshness, unit: ms, words: "out of date, older than, stale, refresh, refreshed"}
  - {name: learning_time, unit: ms, words: "learn, training"}
  - {name: interval, unit: ms, words: "every, once a, once per"}
  - {name: duration, unit: ms, words: "batch, job, nightly, overnight, import, migration, keep"}
  - {name: latency, unit: ms, most: 60000}
  - {name: throughput, unit: per_second}
  - {name: memory, unit: bytes, words: "memory, ram"}
  - {name: size, unit: bytes}
  - {name: concurrency, unit: count, words: "concurrent, concurrently, simultaneous, simultaneously, at once, same time"}
  - {name: duration, unit: ms}
  - {name: error_rate, unit: percent, words: "error, errors, fail, failure, failures"}
  - {name: accuracy, unit: percent, words: "accurate, accuracy, correct, correctly, precision, recall"}
  - {name: share, unit: percent}
  - {name: capacity, unit: count}

# A quality with no figure can still be tested when it names one of these.
checkable: >-
  encrypt, encrypted, encryption, hashed, tls, https, wcag, offline, stateless, screen reader, screen readers, keyboard,
  two-factor, 2fa, mfa, audit, logged, logs, backed up, backup, backups, anonymous

# What is assumed of a request that only names a product.
minimal:
  assumptions:
    - It serves one user or a small team, because the request names no audience or load.
    - It keeps its data between uses, because the request does not say that data may be lost.
  questions:
    - ask: What are the main things that a user must be able to do with it?
      topic: Main features
      kind: functional
      default: It offers only the basic actions that are usual for such a product
    - ask: "Where should it run: in a browser, on a phone, on a desktop or in a terminal?"
      topic: Platform
      kind: constraint
      default: The design may choose the platform
      unless: web, website, site, browser, mobile, phone, ios, android, desktop, terminal, cli, command-line, api, bot

undecided: tbd, tbc, to be decided, to be determined, to be confirmed, not yet decided, undecided
# Answers that leave the choice to the question's default.
leaves_it_to_us: >-
  don't know, do not know, dont know, skip, default, use the default, you decide, you choose, up to you, your call,
  don't mind, don't care, doesn't matter, no preference
# A short answer that entails one of these puts the question off.
puts_it_off:
  - It is not decided yet.
  - I do not know.
  - We will find out later.
  - We will decide later.
  - Check with someone.
  - I will get back to you.
