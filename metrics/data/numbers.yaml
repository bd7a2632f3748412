# How figures are written, and the numbers that are not figures.
number_words: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
  eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18,
  nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90}
magnitudes: {dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12}

before:
  "<": ["<", under, below, less than, fewer than, lower than, shorter than, smaller than, faster than, quicker than,
    sooner than, younger than, cheaper than, beneath, sub]
  "<=": ["<=", "=<", ≤, within, up to, upto, at most, at the most, max, max., maximum, limited to, capped at,
    restricted to, less than or equal to, equal to or less than, at or below, at or under, as many as]
  ">": [">", over, above, more than, greater than, higher than, longer than, larger than, bigger than, slower than,
    later than, older than, exceed, exceeds, exceeded, exceeding, in excess of, beyond]
  ">=": [">=", ≥, at least, at the least, min, min., minimum, greater than or equal to, more than or equal to,
    equal to or greater than, at or above, upwards of]
after:
  "<=": [or less, or fewer, or lower, or below, or under, or faster, or sooner, or shorter, or smaller, and under,
    at most, at the most, at the latest, max, maximum, tops]
  ">=": [or more, or higher, or above, or over, or greater, or longer, or larger, or older, and above, and over, and up,
    at least, minimum]
# "The maximum upload size is 5 MB."
ceilings: [maximum, max, limit, limits, cap, caps, ceiling, upper bound]
floors: [minimum, min, floor, lower limit, lower bound]
approximations: [about, around, roughly, approximately, approx, approx., circa, nearly, almost, "~", ≈, an estimated]

# A number after one of these names a thing and measures nothing.
labels: [step, phase, stage, section, chapter, part, appendix, annex, figure, fig, table, version, ver, v, revision,
  rev, port, sprint, iteration, milestone, tier, level, layer, option, scenario, priority, severity, sev, id, no, nr,
  rfc, iso, iec, ieee, http, https, tcp, udp, code, errno, article, clause, paragraph, passage, requirement, week, day,
  quarter, wave, round, case, rule, gate, pr, epic, zone, room, floor, grade, class, type, category, plan, alternative,
  example, note, question, assumption, risk, decision, goal, method, approach, generation, gen, edition, volume, ext,
  exit, signal, adr, cve, sp, fips, nist, soc, pci, dss, wcag, schema, protocol]
short_labels: [no, nr, fig, ver, rev, ext, p, pp]
# So does a number after one of these, unless a plural follows: "issue 42" and "issue 500 tickets".
weak_labels: [box, form, issue, ticket, item, task, story, bug, page, line, row, column, release, build, test, error, status, node,
  attempt, order, number, group, team, user, server, worker, shard, partition, region, replica, slot, index, source,
  reference, incident, month, year, batch, run, job, migration, lane, model, document, component, service, invoice]
# These may also be followed by a colon or "is", and head a table column.
naming_labels: [port, version, id, code, status, priority, severity, step, phase, rfc, sprint, tier, level, release]
# Only a table column: its cells number the rows or hold codes.
naming_columns: ["#", no, nr, number, http, stage, rank, order, ref, item, year, date, week, milestone, response, error]
# In arithmetic that is shown, these convert a unit and need no source.
conversions: [7, 8, 12, 24, 30, 52, 60, 100, 365, 1000, 1024, 1440, 3600, 86400]
products: [python, java, jdk, node.js, nodejs, php, ruby, rails, django, flask, react, angular, vue, svelte, next.js,
  typescript, ecmascript, golang, rust, kotlin, swift, scala, perl, .net, net, postgres, postgresql, mysql, mariadb,
  sqlite, mongodb, redis, oracle, kafka, rabbitmq, elasticsearch, opensearch, cassandra, spark, hadoop, kubernetes,
  docker, nginx, apache, tomcat, terraform, ubuntu, debian, centos, rhel, fedora, alpine, linux, windows, macos, ios,
  ipados, android, iphone, chrome, firefox, safari, explorer, office, excel, microsoft, tls, ssl, oauth, saml, openapi,
  swagger, html, css, usb, bluetooth, wi-fi, wifi, aes, sha, rsa, utf, unicode, spring, boot, laravel, bootstrap,
  pydantic, route, fortune, sql]
# "3-tier" and "256-bit" name a kind of thing.
compound_names: [bit, factor, tier, way, phase, legged, based, indexed, to, on, off, time, click, stop, sided, liner,
  pager, size, trust, downtime, knowledge, copy, dimensional, step, letter]
months: [january, february, march, april, may, june, july, august, september, october, november, december, jan, feb,
  mar, apr, jun, jul, aug, sep, sept, oct, nov, dec]
year_cues: [in, since, by, until, till, before, after, during, from, year, early, late, mid, fy, spring, summer, autumn,
  fall, winter, copyright, ©, q1, q2, q3, q4, h1, h2]
status_codes: [100, 101, 200, 201, 202, 204, 206, 207, 301, 302, 303, 304, 307, 308, 400, 401, 402, 403, 404, 405, 406,
  408, 409, 410, 411, 412, 413, 414, 415, 416, 418, 422, 423, 424, 425, 428, 429, 431, 451, 499, 500, 501, 502, 503,
  504, 505, 507]
status_cues: [return, returns, returned, returning, respond, responds, responding, reply, replies, answer, answers,
  answered, get, gets, receive, receives, yield, yields, give, gives, raise, raises, throw, throws, fail, fails,
  reject, rejects, rejected, refused, status, response, responses, error, errors, http, on, a]
status_names: [ok, created, accepted, no content, moved, found, not modified, redirect, bad request, unauthorized,
  unauthorised, forbidden, not found, method not allowed, conflict, gone, precondition, payload too large,
  unprocessable, too many requests, internal, server error, not implemented, bad gateway, service unavailable,
  gateway timeout, error, response, status, code, page]

# A number before one of these counts it, even after a name: "Kafka 3 replicas".
measured_nouns: [times, retries, attempts, tries, replicas, copies, nodes, servers, instances, shards, partitions,
  workers, threads, cores, connections, regions, zones, characters, digits, points, requests, failures, engineers,
  developers, backups, nines, sprints, incidents, outages, bugs, defects]
# A figure under one of these labels is a proposal.
proposal_labels: [proposed, propose, proposal, proposals, assumption, assumptions, assumed, assume, assuming]
