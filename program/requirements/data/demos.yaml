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
