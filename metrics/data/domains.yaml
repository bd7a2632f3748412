# A request is in a domain if it holds one of `phrases`, or one of `verbs` closely followed by one of `objects`.
# A need is met by a section named after it, or by one of its `terms` in a heading or a sentence.
# `titles` count only in a heading. With `fence: code` a block of code meets it, and with `fence: shell` a command.

domains:
  incident management:
    phrases: [incident management, incident response, incident severity, incident process, incident plan, incident policy,
      incident framework, incident runbook, incident playbook, incident handling, incident command, incident procedure,
      severity framework, severity matrix, outage response, outage runbook, outage playbook, on-call process,
      on-call policy, on-call runbook, major incident]
    verbs: [handle, handling, manage, managing, respond, responding, triage, classify, severity, severities, runbook,
      playbook, process, framework]
    objects: [incident, outage]
    needs:
      Severity criteria:
        hint: Define each severity level by its impact.
        terms: [severity, sev, sev1, sev2, sev-1, p1, p2, priority, impact level]
      Escalation:
        hint: Say who is paged next, and when.
        terms: [escalate, escalated, escalating, escalation, page the next, page the secondary, page the backup]
      Communication templates:
        hint: Give the wording of the updates that are sent.
        terms: [template, communication, status update, status page, comms plan, customer update, stakeholder update,
          announcement]
        titles: [comms, updates, messages, notifications]
      Roles:
        hint: Name each role and what it is responsible for.
        terms: [role, raci, responsibility, responsible, accountable, commander, ic]
        titles: [ownership, owners, who does what]
  code deliverable:
    phrases: [code deliverable, working code, runnable code, source code for, python script, bash script, shell script,
      python function, python module, create a script, create a function, generate code, generate the code, give me the code,
      provide the code, write code, write the code, python program]
    verbs: [write, implement, code]
    objects: [script, function, snippet, class, cli, parser]
    needs:
      Code:
        hint: Give the code in a fenced block.
        fence: code
      Usage:
        hint: Say how to run or call it.
        fence: shell
        terms: [run, running, usage, execute, invoke, call, install, example, how to use, use it, pytest]
  API design:
    phrases: [api design, design a rest api, design an api, api specification, api spec, api contract, openapi spec, openapi specification]
    verbs: [design, designing, specify, define, draft, propose, document]
    objects: [api, endpoint]
    needs:
      Endpoints:
        hint: List each operation with its method and path.
        terms: [endpoint, route, get /, post /, put /, patch /, delete /, get | /, post | /, rpc, mutation]
        titles: [operations, resources, methods, queries]
      Errors:
        hint: Say what a caller gets when a request fails.
        terms: [error, failure, status code, 4xx, 5xx, "400", "404", "409", "422", "429"]
      Authentication:
        hint: Say how a caller proves who they are, or that none need to.
        terms: [authentication, authenticate, authenticated, unauthenticated, auth, authorization, authorisation, oauth,
          oauth2, api key, bearer, jwt, access token, mtls, no authentication, no auth]
        titles: [security]
  data migration:
    phrases: [data migration, database migration, schema migration, db migration]
    verbs: [migrate, migrating, migration, move, moving]
    objects: [data, database, db, table, record, schema, row, postgres, postgresql, mysql, mongodb, oracle, dynamodb,
      warehouse]
    needs:
      Transfer:
        hint: Say how the data gets from its source to its target.
        terms: [mapping, map, mapped, copy, copied, backfill, export, import, load, replicate, replication, transform,
          cutover, cut over, dual write, dual-write, dump, sync, move, transfer]
      Validation:
        hint: Say how the result is checked against the source.
        terms: [validate, validated, validation, verify, verified, verification, reconcile, reconciled, reconciliation,
          checksum, row count, compare, compared, parity]
      Rollback:
        hint: Say how to go back if it fails.
        terms: [rollback, roll back, rolled back, rolling back, revert, fall back, fallback, back out, backout, restore,
          switch back, undo]
