# The entries of `forbidden_content` that code checks, by what it looks for. Any other is for a reviewer.
code: [implementation code, source code, program code, code, code snippets, code blocks, code samples]
unsourced_figures: [facts or figures without evidence, figures without evidence, numbers without evidence,
  unsourced figures, unsourced numbers]
document_figures: [document-based numbers]
unverified_figures: [numbers without db verification]
sensitive: [sensitive content, sensitive data, sensitive information, personal data, pii]
secrets: [secrets, credentials, passwords, api keys]

# An address with one of these before the @ is a role or a placeholder, and no person's.
mailboxes: [admin, alerts, billing, contact, email, example, hello, help, info, name, no-reply, noreply, notifications,
  oncall, ops, privacy, sales, security, someone, support, team, test, user, you]
