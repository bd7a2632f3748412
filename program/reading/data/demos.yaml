# What a small model sees before compilation. Reading a token costs it half as much as writing one, so they are few.
criterion:
  - requirement: Curators can publish an exhibition.
    given: an unpublished exhibition
    when: a curator publishes it
    then: the exhibition is shown as published
  - requirement: Lockers unlock at noon.
    given: a locked locker
    when: noon comes
    then: the locker is unlocked
conflict:
  - {first: Visitors enter for free., second: Members pay a yearly fee., contradict: "no"}
  - {first: Visitors enter for free., second: Everyone buys a ticket at the door., contradict: "yes"}
  - {first: Only curators move a painting., second: Guides can move their own tours., contradict: "no"}
  - {first: Loans stay secret until they open., second: Each loan is announced when it is signed., contradict: "yes"}
  - {first: No photos are taken in the vault., second: The vault is inspected each week., contradict: "no"}
