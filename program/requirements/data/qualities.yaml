# The qualities that shape a design, and the words by which authors ask for them without a figure. Nothing is asked when
# a statement on the same subject has a metric or unit named in `given_by`, and the question blocks when no statement has
# one. `names` are vague only in a quality that has no figure at all.
vague:
  speed:
    topic: Response time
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
    given_by: [availability, recovery_time]
    words: >-
      highly available, high availability, always available, always up, always on, reliable, rock solid, rock-solid,
      never go down, never goes down, never be down, minimal downtime, little downtime, good uptime, high uptime,
      resilient, fault tolerant, fault-tolerant, dependable
    names: uptime, availability, reliability, downtime
    ask: What share of the time must it be up, or how long may an outage last?
    proposes: an uptime target

# These do not say what a vague phrase is about: "It must be fast" is about the whole product.
general: >-
  be feel feels stay stays remain is are handle handles support supports serve cope keep load loads respond responds run
  runs scale survive withstand expect make everything whole thing never system app application tool service platform
  site website portal product software api dashboard bot program game pipeline library solution shop tracker cli server
  store script plugin extension crm chatbot marketplace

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
