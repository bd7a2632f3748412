# What `compile --stage file` has fitted to a team's rows: for each kind of statement, numbers that are added to the
# shipped filer's weights, with the bias last. A program file holds them among its rules.
filing: {}
