# What a small model sees before compilation. Reading a token costs it half as much as writing one, so they are few.
resolve:
  - text: The kiosk prints a locker code. It must expire at noon.
    question: What must expire at noon?
    noun: locker code
  - text: Curators list loans. They can extend them.
    question: Who can extend them?
    noun: Curators
split:
  - sentence: The kiosk weighs bags and bills the hotel.
    items: [The kiosk weighs bags., The kiosk bills the hotel.]
criterion:
  - requirement: Curators can publish an exhibition.
    given: an unpublished exhibition
    when: a curator publishes it
    then: the exhibition is shown as published
  - requirement: Lockers unlock at noon.
    given: a locked locker
    when: noon comes
    then: the locker is unlocked
title:
  - request: Staff weigh linen. The system bills the hotel.
    title: Hotel linen billing system
