request: Design a leave request tool for a company of 250 employees
contract:
  required_sections: [Context, Components, Workflow, Security, Implementation Plan, Scope, Assumptions, Risks]
  non_goals: [Payroll integration, Time tracking, Offline mode, AI features, Support for multiple languages]
  locked_decisions: [Sign-in uses Okta, The frontend uses React, The system is a modular monolith, Data stays in the EU,
    Notifications are sent by email, Sessions expire after 8 hours]
evidence:
  - Employees submit leave requests with a start date and an end date.
  - A manager approves or rejects a request within 3 business days.
  - Employees must not see the sick leave of their colleagues.
  - HR can export balances as CSV.
  - Pages load in under 1.5 s.
  - Attachments are at most 5 MB.
  - Each employee has 25 days of leave per year and can carry over up to 5 days.
