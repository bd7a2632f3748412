# Grammar that every reader of text shares.

# Words that say nothing of a statement's subject.
function_words: [a, an, the, this, that, these, those, it, its, itself, they, them, their, theirs, themselves, he, him,
  his, she, her, we, us, our, ours, you, your, yours, i, me, my, who, whom, whose, which, what, when, where, why, how,
  whether, while, is, are, was, were, be, been, being, am, has, have, had, having, do, does, did, done, doing, can,
  could, may, might, must, shall, should, will, would, ought, able, and, or, but, so, if, then, else, than, as, because,
  since, though, although, however, also, too, very, just, only, even, still, yet, both, either, each, every, any, all,
  some, such, other, another, own, same, more, most, less, least, fewer, much, many, few, of, in, on, at, by, for, from,
  to, with, within, into, onto, about, above, below, under, over, between, through, throughout, via, per, during,
  before, after, until, up, down, out, off, upon, across, against, among, around, there, here, etc, eg, ie, e, g, s,
  therefore, thus, hence, instead, rather, always, already, again, once, now, one, ones, whenever, unless, except, like,
  please, let, lets, "it's", "that's", "there's", "we'll", "we're", "i'm", "you're", "they're", "here's"]
auxiliaries: [is, are, was, were, be, been, has, have, had, do, does, did, can, could, may, might, must, shall, should,
  will, would, cannot, "can't", "won't", "isn't", "aren't", "doesn't", "don't", "mustn't", "shouldn't"]
negations: [no, not, never, none, nor, neither, cannot, without, nobody, nothing, nowhere, unable, "can't", "won't",
  "don't", "doesn't", "didn't", "isn't", "aren't", "wasn't", "weren't", "hasn't", "haven't", "hadn't", "mustn't",
  "shouldn't", "wouldn't", "couldn't", "shan't", "needn't", cant, dont, doesnt, wont, isnt]
# These hold a negating word and deny nothing.
false_negations: [not only, not just, no matter, whether or not, or not, no doubt, without delay, without fail,
  if not, not least, no more than, not more than, no less than, not less than, no fewer than, not fewer than,
  no later than, not later than, no longer than, not longer than, no larger than, no greater than, no bigger than,
  no earlier than, no higher than, no lower than, no slower than, no shorter than, no smaller than, no older than,
  not exceed, never exceed, never exceeds, not exceeding, not to exceed, cannot exceed, "can't exceed"]
irregular_plurals: {child: children, person: people, man: men, woman: women, mouse: mice, foot: feet, index: indices,
  matrix: matrices, vertex: vertices, appendix: appendices, schema: schemata, criterion: criteria, analysis: analyses,
  diagnosis: diagnoses, leaf: leaves, life: lives, shelf: shelves, knife: knives, half: halves, thief: thieves,
  quiz: quizzes, hero: heroes, echo: echoes, veto: vetoes, potato: potatoes, tomato: tomatoes}
# These end like a plural and are none.
not_plurals: [https, ftps, news, its, his, has, was, does, yes, this, thus, plus, status, unless, less, always, perhaps,
  across, whereas, bus, gas, ios, aws, dns, tls, sms, ops, redis, analysis, basis, alias, canvas, bonus, uses]
irregular_verbs: {sent: send, kept: keep, held: hold, built: build, made: make, took: take, taken: take, gave: give,
  given: give, got: get, gotten: get, ran: run, wrote: write, written: write, chose: choose, chosen: choose, paid: pay,
  bought: buy, sold: sell, shown: show, seen: see, saw: see, found: find, lost: lose, told: tell, said: say, met: meet,
  began: begin, begun: begin, broke: break, broken: break, hid: hide, hidden: hide, went: go, gone: go, goes: go,
  knew: know, known: know, grew: grow, grown: grow, rose: rise, risen: rise, fell: fall, fallen: fall, spent: spend,
  lent: lend, drawn: draw, driven: drive, frozen: freeze, forgot: forget, forgotten: forget, brought: bring,
  caught: catch, taught: teach, withdrawn: withdraw, stolen: steal, came: come}
# A full stop after one of these ends no sentence.
abbreviations: [e.g, i.e, eg, ie, vs, cf, viz, approx, ca, incl, excl, esp, resp, mr, mrs, ms, dr, prof, sr, jr, st, mt,
  dept, a.k.a, w.r.t]
# After one of these, a full stop ends the sentence only before a capital letter.
closing_abbreviations: [etc, inc, ltd, co, corp, no, nos, nr, fig, figs, sec, secs, min, mins, max, avg, hr, hrs, ver,
  vol, rev, ref, art, ch, para, p, pp, al, est, req, ext, tel, a.m, p.m, jan, feb, mar, apr, jun, jul, aug, sep, sept,
  oct, nov, dec, oz, lb, lbs, ft, tsp, tbsp]
# Grammar of other languages in the Latin alphabet. A word with an accent, or in another script, is such a sign too.
foreign_words: [der, die, das, den, dem, ein, eine, einen, und, ist, sind, wird, werden, nicht, mit, von, zu, auf, nach,
  muss, kann, soll, im, le, les, des, du, un, une, et, est, sont, dans, pour, avec, sur, pas, doit, peut, qui, que, el, la,
  los, las, del, de, en, una, es, por, para, con, se, debe, puede, il, di, che, gli, della, sono, deve, os, da, em, um, uma,
  com, ser, het, een, van, zijn, niet, voor, moet, wordt, worden, och, att, som, ska, skal, og, ikke, det, jest, nie, na,
  musi, ja, ei, ve, bir, ile, yang, dan, untuk, dengan, harus, dapat]
