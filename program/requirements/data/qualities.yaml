# Qualities that authors ask for without a figure. `shapes_design` makes the question blocking, unless the request
# gives a target for one of the `metrics` elsewhere. `names` are vague only in a quality that has no figure at all.
vague:
  speed:
    topic: Response time
    shapes_design: true
    metrics: [latency, startup_time, duration]
    words: >-
      fast, faster, quick, quickly, quicker, rapid, rapidly, speedy, snappy, swift, swiftly, slow, sluggish, laggy,
      lag, no lag, low latency, low-latency, minimal delay, minimal latency, without delay, no noticeable delay,
      performant, high performance, high-performance, good performance, great performance, perform well, smooth,
      smoothly, stay responsive, remain responsive, feel responsive, and responsive, very responsive, instant,
      instantaneous, instantly, lightning-fast, super-fast, reasonable time, acceptable time, timely
    names: performance, latency, response time, response times, speed
    ask: How fast, in seconds or milliseconds?
    default: Ordinary interactive response times are enough, with no fixed target
  load:
    topic: Expected load
    shapes_design: true
    metrics: [concurrency, throughput, capacity]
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
    default: The load is modest, and the design should say how it would grow
  availability:
    topic: Availability
    shapes_design: true
    metrics: [availability, recovery_time]
    words: >-
      highly available, high availability, always available, always up, always on, reliable, rock solid, rock-solid,
      never go down, never goes down, never be down, minimal downtime, little downtime, good uptime, high uptime,
      resilient, fault tolerant, fault-tolerant, dependable
    names: uptime, availability, reliability, downtime
    ask: What share of the time must it be up, or how long may an outage last?
    default: Short outages are tolerable, with no fixed uptime target
  security:
    topic: Security
    words: secure, securely, good security, strong security, highly secure, hack-proof
    ask: What must be protected, and from whom?
    default: Common practice is enough, meaning sign-in, least privilege and encryption in transit
  usability:
    topic: Usability
    words: >-
      easy to use, easy-to-use, simple to use, user-friendly, user friendly, intuitive, easy to learn, seamless,
      seamlessly, modern, beautiful, attractive, look good, look nice, look great, slick, good ux, great ux
    ask: Which task should a new user manage unaided, and in how long?
    default: The author will judge this by trying it
  cost:
    topic: Cost
    words: cheap, affordable, low cost, low-cost, inexpensive, cost-effective
    ask: What is the most that it may cost?
    default: The cheaper of two equal options is preferred
  other:
    topic: Quality
    words: >-
      robust, flexible, efficient, efficiently, maintainable, adequate, adequately, as appropriate, as needed,
      as necessary, sufficient, state of the art, state-of-the-art, best in class, best-in-class, high quality,
      high-quality, and so on, etc
    ask: How would a test decide this?
    default: The author will judge this by review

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
    - ask: What are the main things that a user must be able to do with {product}?
      topic: Main features
      default: It offers only the basic actions that are usual for {product}
    - ask: "Where should {product} run: in a browser, on a phone, on a desktop or in a terminal?"
      topic: Platform
      default: The design may choose the platform
      unless: web, website, site, browser, mobile, phone, ios, android, desktop, terminal, cli, command-line, api, bot

undecided: tbd, tbc, to be decided, to be determined, to be confirmed, not yet decided, undecided
no_answer: don't know, do not know, dont know, no idea, not sure, unknown, tbd, skip, default, you decide, n/a
