# Sections, placeholders, files and code.
inline_tags: [a, abbr, b, big, cite, code, del, em, font, i, img, ins, kbd, mark, q, s, samp, small, span, strike,
  strong, sub, sup, tt, u, var, wbr]
block_tags: [article, aside, blockquote, body, br, caption, center, dd, details, div, dl, dt, figcaption, figure, footer,
  h1, h2, h3, h4, h5, h6, head, header, hr, html, li, main, nav, ol, p, picture, section, source, summary, table, tbody,
  td, tfoot, th, thead, tr, ul]

# A sentence made only of these and of `placeholder_fillers` is no content.
placeholders: [tbd, tba, tbc, tbw, t.b.d, t.b.c, todo, to do, to-do, fixme, wip, xxx, n/a, placeholder, coming soon,
  to be determined, to be decided, to be defined, to be confirmed, to be added, to be written, to be completed,
  to be filled, to be done, to be announced, to be provided, to be specified, to be discussed, to be documented,
  to come, to follow, fill in, fill this in, fill me in, goes here, go here, text here, content here, work in progress,
  under construction, left blank, not yet written, not written yet, will be added, will be filled, will be completed,
  will be written, will be provided, will follow, pending, omitted, empty]
placeholder_fillers: [section, content, contents, details, text, later, soon, intentionally, information, description,
  future, version, revision, brevity, currently, shortly]
# A short sentence that opens with one of these is a note to the author.
placeholder_openers: [todo, fixme, tbd, lorem ipsum]

# `completeness` looks for a section with one of `*_titles` in its title, a label or column of that name, or one of `*_phrases`.
step_titles: [step, steps, plan, procedure, process, instructions, actions, action items, rollout, roll-out, roadmap,
  checklist, runbook, playbook, workflow, implementation, milestones, phases, tasks, how to, setup, installation]
step_verbs: [add, alert, announce, apply, assign, back, build, call, check, collect, configure, confirm, connect, copy,
  create, cut, declare, define, delete, deploy, design, disable, document, enable, escalate, export, fix, implement,
  import, install, launch, load, measure, merge, migrate, monitor, move, notify, open, page, prepare, provision,
  publish, release, remove, replace, restart, restore, review, roll, run, schedule, send, set, ship, start, stop,
  switch, test, update, upgrade, validate, verify, write]
assumption_titles: [assumption, assumptions, assumed, premises]
assumption_phrases: [assume, assumes, assuming, is assumed, are assumed, we assumed, assumption is, assumptions are,
  assumption that, presume, presumes, take it as given, take for granted]
risk_titles: [risk, risks, drawbacks, downsides, limitations, caveats, disadvantages, concerns, known issues,
  failure modes, threats, pitfalls, hazards, what could go wrong, what can go wrong]
risk_phrases: [risk is, risks are, risk that, risk of, risks include, is a risk, are risks, main risk, biggest risk,
  key risk, one risk, another risk, we risk, this risks, at risk]

# Extensions, by the language of the fence that holds such a file.
programming_languages:
  python: [py, pyi, python3]
  javascript: [js, mjs, cjs, jsx, node]
  typescript: [ts, tsx]
  java: [java]
  kotlin: [kt, kts]
  scala: [scala]
  go: [go, golang]
  rust: [rs]
  c: [c, h]
  cpp: [cpp, cc, hpp, c++]
  csharp: [cs, "c#"]
  ruby: [rb]
  php: [php]
  swift: [swift]
  dart: [dart]
  lua: [lua]
  perl: [pl]
  r: [r]
  elixir: [ex, exs]
  erlang: [erl]
  haskell: [hs]
  clojure: [clj]
  sql: [sql, plpgsql]
  vue: [vue, svelte]
shell_languages: [sh, bash, zsh, shell, console, terminal, powershell, ps1, bat, cmd, shell-session]
# Fences that hold data, diagrams, interfaces or plain text.
other_languages: [mermaid, plantuml, puml, dot, graphviz, json, jsonc, json5, jsonl, yaml, yml, toml, ini, cfg, conf, env,
  xml, html, css, scss, csv, tsv, text, txt, plain, plaintext, ascii, output, log, md, markdown, rst, http, graphql, gql,
  proto, protobuf, openapi, gherkin, feature, diff, math, tex, pseudocode, lock, mod, tf, hcl, properties, gradle, svg,
  example, service, ipynb, csproj]
file_names: [Dockerfile, Containerfile, Makefile, Procfile, Gemfile, Rakefile, Jenkinsfile, Vagrantfile, Justfile,
  Caddyfile, Pipfile, LICENSE, README, CODEOWNERS]
not_files: [node.js, next.js, vue.js, nuxt.js, express.js, react.js, d3.js, three.js, chart.js]
# A line with one of these introduces a command or its output, whatever file it names.
command_cues: [run, running, execute, start, launch, invoke, install, output, prints, usage]
# Unless it also has one of these.
file_cues: [save, create, put, file]

# Any document about a piece of work may speak of these, so a section that does is not off-topic.
concerns: ["servers, databases, queues and APIs", "errors, outages, retries and monitoring", "security, access and privacy",
  "tests, releases and rollback", "a pilot, feature flags and a gradual launch",
  "traffic, load, storage and performance", "records with fields, ids and a status",
  "the team, its skills, staff and vendors", "schedule, scope, budget and approval", "policies, forms, managers and rules",
  "screens, users and support", "software libraries, frameworks and programming languages", "documents and spreadsheets",
  "there is no information or evidence on this", "none is known or applicable"]
