# How authors mark priority. A label (a tag, a column or a heading) outranks the wording of the sentence.
labels:
  high: must, must have, must-have, must haves, must-haves, high, highest, critical, blocker, essential, mandatory, urgent, p0, p1
  medium: should, should have, should-have, should haves, should-haves, medium, med, normal, major, important, p2
  low: >-
    could, could have, could-have, could haves, could-haves, nice to have, nice-to-have, nice to haves, nice-to-haves,
    low, lowest, minor, trivial, optional, desirable, stretch, p3, p4
# These labels take the item out of scope.
excluded: won't, won't have, won’t, won’t have, wont have, will not have, wont, won't have this time, out of scope, deferred
