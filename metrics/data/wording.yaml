# Greetings, talk of the pipeline, and secrets.
greetings: [hi, hello, hey, hiya, heya, howdy, salutations, ahoy, good morning, good afternoon,
  good evening, good day, hola, bonjour, salut, hallo, guten tag, guten morgen, ciao, olá, namaste, привет,
  здравствуйте, 你好, 您好, 大家好, こんにちは, 안녕하세요]
addressees: [there, all, team, everyone, everybody, folks, friend, friends, again, guys, "y'all", colleagues, reader, user,
  and welcome, to you, to all, from, i, here is, "here's"]
# These open a chat when punctuation follows them.
interjections: [sure, sure thing, certainly, of course, absolutely, okay, alright, all right, no problem, got it, gladly,
  great, awesome, welcome, welcome back, thanks, thank you, greetings]
# These open a chat whatever follows them.
pleasantries: [greetings to, greetings from, greetings team, greetings all,
  great question, good question, excellent question, "that's a great", what a great, thanks for,
  thank you for, thanks so much, happy to help, glad to help, glad you asked, "i'd be happy", i would be happy,
  "i'd be glad", "i'm happy to", i am happy to, "i'm glad", "i'd love to", i hope this finds, i hope you, "hope you're",
  hope you are, nice to meet, welcome to, my name is, as an ai, as a language model, as a large language model, as your,
  speaking as, "i'll be your", i will be your, "i'm here to", i am here to, "i'm your", i am your]
personas: [assistant, ai, model, bot, chatbot, architect, engineer, expert, consultant, advisor, adviser, specialist,
  analyst, copilot, helper, guide]
# A section with one of these in its title holds a message, which may greet.
template_titles: [template, templates, message, messages, email, example, examples]

# These label one and the same scale, so a lock on one of them rules out the others.
severity_labels: [p, prio, priority, sev, severity]
# These look like labels and name something else.
not_labels: [p25, p50, p75, p90, p95, p99, p999, amazon s3, aws s3, s3 bucket, s3 buckets]

# The names that only a writing pipeline has for its parts. A request that uses one may have it described.
pipeline_terms: [context pack, lexicon lock, architectspec, architect spec, agent outputs, judge check,
  completeness gate, lexicon gate, greeting gate, contract gate, required_sections, forbidden_terms, forbidden_content,
  domain_terms]
# These name other things too. Beside one of `pipeline_verbs` they are a warning, and a doubt for the reviewer.
pipeline_roles: [synthesizer, synthesiser, specialist, specialists, critic, critics, red team, judge, judges, guardian,
  council, architect agent, writer agent, drafting agent, other agent, other agents, answer generator, system prompt,
  quality gate, quality gates, repair loop, repair attempt, repair attempts, repair pass, repair round, evidence block,
  previous draft, earlier draft, first draft, output contract]
pipeline_verbs: [flagged, objected, noted, raised, pointed, suggested, proposed, approved, rejected, agreed, disagreed,
  merged, combined, found, recommended, asked, said, says, argued, scored, reviewed, drafted, wrote, chose, decided,
  concluded, accepted, passed, passes, failed, lacked, omitted, missed, this draft, drafts, feedback, objection,
  objections, critique]
# A request about one of these may have prompts and agents described.
model_topics: [llm, llms, multi-agent, language model, language models, chatbot, ai agent, ai agents, ai assistant, rag]
# What only a writer would say of its own making.
self_talk: [as an ai, as a language model, as a large language model, i am an ai, "i'm an ai", my training data,
  my knowledge cutoff, my instructions, my prompt, my system prompt, i was instructed, i was told to, i was asked to,
  i have been instructed, i have been asked to, i was prompted, my previous draft, my earlier draft, my first draft,
  my last draft, my draft, my previous attempt, my previous answer, my previous response, my earlier answer,
  instructions i was given, prompt i was given, as instructed in the prompt, as instructed by the prompt,
  as requested in the prompt, per the prompt, per the system prompt, the prompt asked, the prompt asks me,
  the prompt told, the prompt instructs, the prompt instructed, as the prompt says, as the prompt requires,
  the prompt said, here is the revised, here is the corrected, here is the repaired,
  "here's the revised", "here's the corrected", this revised draft, this corrected draft,
  "as the synthesizer, i", "as the synthesiser, i"]

# A label ends in one of these names, in any spelling: "DB password", `db_password` and `dbPassword` are one label.
secret_names: [secret, token, api key, access key, secret key, private key, account key, signing key, encryption key,
  master key, license key, licence key, auth key, app key, client key, subscription key, shared key, service key,
  session key, admin key, ssh key, hmac key, jwt key, credential, credentials, passwords, psk, pepper]
password_hints: [password, passwd, pwd, pw, passphrase, pass phrase, passcode, requirepass, wifi key,
  passwort, kennwort, mot de passe, contraseña, senha, wachtwoord, lösenord, hasło, пароль, 密码, パスワード, 비밀번호]
# These name other things too, so the value must also look like a key.
key_hints: [key, auth, authorization, sig, signature, hmac, cookie, session id]
# What may follow a name and leave it a label, as in `API_KEY_PROD`. `API_KEY_FILE` is none.
secret_suffixes: [prod, production, live, staging, stage, dev, test, qa, uat, old, new, base, value, primary, secondary,
  admin, root, db, b64, base64]
# "Reset password" is a thing to do, so a plain word after it is no password.
password_actions: [forgot, forgotten, reset, change, show]
# A token or key of one of these kinds is no secret.
public_kinds: [page, next, previous, prev, continuation, pagination, cursor, sync, resume, cancellation, design, color,
  colour, pad, eos, bos, public, publishable, idempotency, cache, primary, foreign, partition, sort, routing, object, s3,
  issue, project, lock, dedupe]
# A value with no digit and one of these as a word, or equal to one of `stand_in_values`, is a placeholder.
stand_in_parts: [your, redacted, placeholder, changeme, change, changeit, replace, insert, dummy, here]
stand_in_values: [password, pass, passwd, pwd, pw, secret, token, key, string, str, none, "null", nil, "true", "false",
  "yes", "no", n/a, required, optional, example, sample, test, todo, tbd, tbc, hidden, masked, value, text, empty, bearer,
  include, omit, strong, simple, complex, random, correct, incorrect, invalid, plaintext, cleartext, undefined, bytes,
  number, integer, boolean, secretstr, securestring, vault, credentials, email, unique, default, secure, plain,
  single-use, one-time, unknown]
# These have the look of a password and name a method.
secret_methods: [argon, bcrypt, scrypt, pbkdf, sha, md5, aes, rsa, hmac, hs256, hs512, rs256, es256, ed25519, base64,
  base32, utf, oauth, uuid, jwt, varchar, char, x509, x.509, fido, 2fa, tls, pkcs, p-256, chacha, poly, gcm, cbc, ctr, oaep, pss]
# Values that look like secrets and are none. The setting `harmless` adds to them.
harmless_values: []
# A number after one of the first is a card's, if its digits allow. After one of the second it is no card or national id.
card_names: [card, cards, cc, pan, visa, mastercard, mc, amex, express, discover, jcb, diners, unionpay, maestro, credit,
  debit, payment, test, account]
number_names: [ean, gtin, upc, isbn, imei, iccid, sscc, sku, barcode, serial, order, invoice, ticket, tracking, parcel,
  shipment, consignment, reference, ref, booking, transaction, device, part, product, item, timestamp, asset, tag]
