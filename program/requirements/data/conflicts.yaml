# Two statements are compared exactly only if they have the same words apart from these.
aside: >-
  a an the is are be being must shall should can may will do does able to of for it also
# Between two figures of one thing, these too only say that the figure applies.
measuring: >-
  kept keep retained stored held deleted purged accepted allowed supported limited capped after in

# Each `rule` is a property of the whole product, and each `breach` its opposite. They are regular expressions over
# whole words. Neither counts in a statement that has one of `unless`, and a breach does not where it is denied.
opposites:
  - reason: A stateless service keeps no session on the server
    rule: stateless
    breach: |-
      stateful | (?:server[- ]side|sticky|in-memory) (?:user )?sessions? | session (?:store|affinity) |
      sessions? (?:\w+ ){0,6}(?:server|memory)
    unless: clients? | browser | cookies? | tokens? | redis | external | shared | database
  - reason: One rules out a database and the other uses one
    rule: (?:no|without an?y?|not use an?y?) (?:database|db)s?(?=$|[.,;:]| (?:or|and|at all|is|may)) | no-db
    breach: postgres\w* | mysql | mariadb | sqlite | mongodb | dynamodb | (?:in|to) (?:an?|the) (?:\w+ )?database | requires[- ]persistence
  - reason: A product for one user cannot serve several users or tenants
    rule: (?<!any )(?<!no )(?<!per )single[- ](?:user|tenant)(?! (?:can|may|must|id|account|mode))
    breach: multi[- ]?(?:user|tenant|tenancy)
