# How a small model's design is put together.

# The model is held to these words, as it otherwise copies the requirement back or restates the failure.
component_kinds: [Service, API, Worker, App, Store, Gateway, Manager]
duty_verbs: [Checks, Stores, Records, Indexes, Locks, Queues, Sends, Validates, Caches, Serves, Scans, Reads, Saves, Keeps,
             Marks, Computes, Builds, Looks up, Accepts, Rejects, Encrypts, Runs, Calls, Lists, Compares, Tracks, Creates,
             Updates, Deletes, Shows, Exports, Routes, Stamps]
limit_verbs: [Keeps, Runs, Calls, Sends, Stores, Uses, Follows, Reads, Hosts, Encrypts, Limits, Delivers]
dependency_verbs: [Calls, Uses, Reads, Gets, Connects to, Runs on]
# These follow a quality's own words, when a first try left it out.
quality_verbs: [Is sized to, Is built to, Is tested to]
recovery_verbs: [Retry, Reject, Show, Keep, Queue, Roll back, Offer, Ask, Serve, Fall back, Log, Alert, Let, Save]
# A duty may hold one of these against the requirement's actor only if the requirement holds one too, or a denial.
barring_words: [prevent, block, deny, denies, forbid, prohibit, stop, bar, refuse]

user: User
timer: Timer
event: Event
store: Data store
# What an operation returns when the model names nothing that fits.
plain_result: confirmation
# Owns the requirements that concern no one component.
platform: Shared Platform
# A first requirement with one of these is the aim of the whole.
aims: [better way, easier way, simpler way, faster way, new way]

# A requirement is started by its subject if that is a person or one of the `devices`, and does not just receive
# something. Otherwise a cue says that the clock or an event starts it.
devices: [sensor, probe, meter, camera, scanner, reader, tracker, kiosk, terminal, device, machine, till]
receiving_verbs: [get, gets, receive, receives, be, is, are]
event_cues: [when, whenever, if, once, automatically, as soon as]
timer_cues: [reminder, remind, nightly, daily, weekly, monthly, hourly, every night, every morning, every day, every week,
            every month, each night, each morning, each week, each month, expire, overdue, waited, is due, are due, falls due,
            minutes before, hours before, days before]
# An operation that begins with one of these changes nothing.
reading_verbs: [get, search, list, view, show, find, load, read, browse, fetch, look, display, see, export, download]

# A small model cannot judge threats or trade-offs, so they follow by rule from the design that it made.
# `when` is what the row is about: an operation that `writes` or `reads`, the `store`, an `outside` system, or a
# component whose duties hold one of the `cues`. A row that would break a non-goal or a locked decision is left out.
failures:
  outside system down:
    when: outside
    cells: ["{system} does not answer", "Keep the request to {system} in a queue, retry with growing pauses, and alert an operator"]
  store down:
    when: store
    cells: [The data store cannot be reached, "Refuse changes to the {tables} with a clear message, so that nothing is half saved"]
security:
  forged change:
    when: writes
    cells: ["Someone other than the {caller} calls {call}", "Check the caller's right to make the change, and log it"]
  disclosure:
    when: store
    cells: ["An outsider reads the stored {tables}", "Encrypt them in transit and at rest, and give each component access to its own only"]
  leaked credential:
    when: outside
    cells: ["The credential for {system} leaks", "Hold it outside the code, limit what it may do, and rotate it"]
  hostile input:
    when: reads
    cells: ["A crafted {input} is sent to {call}", "Validate the {input}, and limit how often one caller may ask"]
  hostile upload:
    cues: [upload, photo, attachment, attach, image]
    cells: [An uploaded file is malicious, "Check its type and size before use, and never run it"]
tradeoffs:
  cache:
    cues: [cache, cached, caching]
    cells: [Answer from a cache, Quick reads under load, An answer can be briefly out of date]
  exclusive write:
    cues: [lock, conflict, duplicate, unique, double, same time, same day, same slot, overlap]
    cells: [Check for clashes at the moment of writing, No two writes can both win, "Simultaneous callers wait, and the later one is refused"]
  background:
    cues: [queue, timer, reminder, notification, notify, alert, nightly, schedule]
    cells: [Do the work in the background, A slow delivery holds nobody up, "It arrives later, and a retry can send it twice"]
  offline:
    cues: [offline, sync, synchronise, synchronize, signal]
    cells: [Work on the device and send changes later, It works with no connection, Changes made apart can clash]
  history:
    cues: [audit, archive, retain, retention, keep a record]
    cells: [Keep the full history, Any past state can be shown, Storage grows and must be purged on time]
  dependency:
    when: outside
    cells: ["Rely on {system}", Less to build and run, "Its outages and limits become ours"]
  shared store:
    when: store
    cells: [One data store for all components, "Changes to the {tables} stay consistent", It is a single point of failure]
  separate parts:
    when: always
    cells: [One component for each concern, Each can be changed and tested alone, More interfaces to keep in step]
