# The examples that a small model sees before compilation. They are short, since a prefix is read at about 40 tokens/s.
reword:
  - before: Curators create an exhibition.
    sentence: They add objects to it and publish it.
    items: [Curators add objects to an exhibition., Curators publish an exhibition.]
  - before: The kiosk prints a locker code.
    sentence: It must expire after 6 hours.
    items: [The locker code must expire after 6 hours.]
  - before: We run a laundry.
    sentence: Staff should weigh bags and the system bills the hotel.
    items: [Staff should weigh bags., The system bills the hotel.]
criterion:
  - requirement: Curators can publish an exhibition.
    given: an unpublished exhibition
    when: a curator publishes it
    then: the exhibition is shown as published
  - requirement: Guests must not open staff lockers.
    given: a staff locker
    when: a guest tries to open it
    then: the locker stays shut
title:
  - request: Staff weigh bags of linen. The system bills the hotel.
    title: Hotel linen billing system
