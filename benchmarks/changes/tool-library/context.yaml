notes: |
  - No new services, queues or daemons: it stays one Flask app, one SQLite file and cron.
  - No new Python dependencies.
