# A small model follows examples better than instructions. Each costs time on every run, so they are few and short.
# Each has a pack of its own, which teaches the model to obey the pack without repeating it.
word_section:
  - pack: "Goal: How is the canteen refit going?"
    section: Blockers
    evidence: "[2] Oven install: blocked, gas permit pending.\n[5] 3 of 8 fridges arrived dented."
    passage:
      - {source: 2, sentence: The oven install is blocked until the pending gas permit comes.}
      - {source: 5, sentence: "Of the 8 fridges, 3 were dented when they arrived."}
propose_section:
  - pack: "Goal: Plan food safety for the canteen.\nLocked: Only roles: Chef, Porter"
    section: "Cleaning. Who cleans what, and when."
    points:
      - The Porter washes every work surface after each service, and signs the cleaning sheet.
      - The Chef inspects the fridges before opening, and throws out anything past its date.
meet_requirement:
  - pack: "Goal: Canteen app"
    requirement: Guests can cancel an order up to 3 hours before delivery.
    component: Order Service
    how: Checks that 3 hours remain before delivery, then marks the guest's order cancelled.
  - pack: "Goal: Canteen app"
    requirement: The menu must load within 1 second.
    component: Menu API
    how: Serves the menu from a cache, so that it loads within 1 second.
  - pack: "Goal: Canteen app"
    requirement: When a dish is late, the cook gets an alert.
    component: Alert Worker
    how: Scans open dishes on a timer and queues an alert to the cook for each late dish.
detail_component:
  - pack: "Goal: Canteen app"
    component: "Order Service: Marks a guest's order cancelled."
    caller: Guest
    call: cancelOrder
    input: order id
    table: orders
    output: refund notice
    failure: The cancellation cannot be saved
    recovery: Keep the order open and ask the guest to try again
  - pack: "Goal: Canteen app"
    component: "Alert Worker: Alerts the cook to late dishes."
    caller: Timer
    call: sendLateAlerts
    input: current time
    table: dishes
    output: late-dish alert
    failure: The cook's device is offline
    recovery: Queue the alert until the device reconnects
review_component:
  - pack: "Goal: Canteen app"
    component: "Menu API: Serves the menu and lets cooks edit it."
    threat: An outsider changes the prices
    control: Only cooks may edit, and each edit is logged
    choice: Cache the menu
    gain: Quick reads
    cost: A price can be briefly stale
