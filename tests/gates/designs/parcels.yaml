request: Design a parcel locker service for a block of flats
contract:
  required_sections: [Overview, Architecture, Interfaces, Trade-offs, Out of Scope, Assumptions, Risks]
  non_goals: [Native mobile app, Online payment, Refrigerated lockers, No facial recognition]
  locked_decisions: [Parcel records are stored in PostgreSQL, The service is deployed on AWS, The public API is REST,
    Pickup codes expire after 72 hours]
evidence:
  - Couriers deposit a parcel by scanning its barcode.
  - Residents receive a pickup code by SMS within 1 minute of the deposit.
  - A locker door opens within 2 seconds of a valid code.
  - The system supports 400 flats and 120 lockers.
  - Audit records are kept for at least 12 months.
  - Lockers must keep working for up to 8 hours without a network connection.
  - Only the concierge can open a locker without a code.
