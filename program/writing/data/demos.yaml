# A small model follows examples better than instructions. Each costs time on every run, so they are few and short.
# Each has a pack of its own, which teaches the model to obey the pack without repeating it.
word_section:
  - pack: "Goal: How is the canteen refit going?"
    section: Blockers
    evidence: "[2] Oven install: blocked, gas permit pending.\n[5] 3 of 8 fridges arrived dented."
    passage:
      - {source: 2, sentence: The oven install is blocked until the pending gas permit comes.}
      - {source: 5, sentence: "Of the 8 fridges, 3 were dented when they arrived."}
meet_requirement:
  - pack: "Goal: Canteen app"
    requirement: Guests can cancel an order up to 3 hours before delivery.
    component: Order Service
    how: Checks that 3 hours remain before delivery, then marks the guest's order cancelled.
  - pack: "Goal: Canteen app"
    requirement: Receipts must be kept for 6 years.
    component: Receipt Store
    how: Stamps each receipt with its date, and keeps it in an archive for 6 years.
  - pack: "Goal: Canteen app"
    requirement: When a dish is late, the cook gets an alert.
    component: Alert Worker
    how: Scans open dishes on a timer and queues an alert to the cook for each late dish.
detail_component:
  - pack: "Goal: Canteen app"
    component: "Order Service: Guests can cancel an order."
    caller: Guest
    call: cancelOrder
    input: order id
    table: orders
    output: refund notice
    failure: The order has already been cooked
    recovery: Reject the request and give the reason
  - pack: "Goal: Canteen app"
    component: "Alert Worker: The cook gets an alert for a late dish."
    caller: Timer
    call: sendLateAlerts
    input: current time
    table: dishes
    output: late-dish alert
    failure: The alert is lost because the cook's device is offline
    recovery: Queue the alert until the device reconnects
