# The 28 predictors of signature version 1, each with its fingerprint and the digests of its default prompt.
# A program file of that version holds the fingerprints, and `_own_part` shows how the digests are taken.
# `successor` takes over its prompt, with the fields in `renamed` under their new names.
finalizer.filer.file: {fingerprint: 28d1569ab430ac96, instructions: 7e5d0f56f31c61dc, demos: 4f53cda18c2baa0c}
finalizer.extractor.extract: {fingerprint: d2a55c93919fe224, instructions: a9295c46e964134e, demos: 4f53cda18c2baa0c,
  successor: finalizer.extractor.extract}
finalizer.extractor.repair: {fingerprint: 1bc63b6ddbf37e07, instructions: a0b7ba2ac58936a1, demos: 4f53cda18c2baa0c,
  successor: finalizer.extractor.repair, renamed: {faults: findings}}
finalizer.wording.reworder.resolve: {fingerprint: 739d1cc3d898bf95, instructions: 8b6a61fb58c9565b, demos: 54b312058a93173e}
finalizer.wording.reworder.divide: {fingerprint: cf0b3d289584eb06, instructions: 92ac613de5fbfac8, demos: 12eae03b5920313a}
finalizer.wording.criteria.write: {fingerprint: 527340221f01cafd, instructions: 7329e325923de84d, demos: 8ba6c58a6bc53bb1,
  successor: finalizer.criteria.write}
finalizer.wording.titler.name: {fingerprint: 40ed460e82419f20, instructions: 01389bfe20e29d9c, demos: 2fce4e7228fd9368}
finalizer.conflicts.judge: {fingerprint: 6130980776c3a75c, instructions: 28fe4a27ce571efd, demos: 4f53cda18c2baa0c}
writer.architect.router.route: {fingerprint: bef6893424840e9f, instructions: 593c7c66374d173e, demos: 4f53cda18c2baa0c,
  successor: writer.architect.router.route}
writer.architect.plan: {fingerprint: a652a6acdbcf6d82, instructions: 9e68d76a6bc364d5, demos: 4f53cda18c2baa0c,
  successor: writer.architect.plan, renamed: {pack: contract, template: types}}
writer.whole.draft: {fingerprint: 29fef812461e407f, instructions: cc39f5385af1ecfb, demos: 4f53cda18c2baa0c,
  successor: writer.drafter.draft, renamed: {pack: contract, headings: write}}
writer.whole.design: {fingerprint: 9f5341dad87d6836, instructions: 28ba9095389fc7b5, demos: 4f53cda18c2baa0c,
  successor: writer.drafter.design, renamed: {pack: contract, headings: write}}
writer.whole.repair: {fingerprint: 2e84445f9a506ca9, instructions: 6f3a2811e28d5521, demos: 4f53cda18c2baa0c}
writer.whole.repair_components: {fingerprint: 1ccd3ae487c41eb0, instructions: dceeb09b848b824b, demos: 4f53cda18c2baa0c}
writer.steps.sections.word: {fingerprint: ae218f7a68b3063b, instructions: 9e724a9aedbbca6a, demos: 787f2351203ed93d}
writer.steps.designer.meet: {fingerprint: 00737e0a7f58a647, instructions: 7fcb202042f4f4ae, demos: aac816d4403ba821}
writer.steps.designer.detail: {fingerprint: 02fe50d9f9f62ec0, instructions: 6b9e698434d1fc18, demos: b0597e4a637f1bfb}
writer.steps.propose: {fingerprint: eade2f4b7871a10f, instructions: 901a48af9260932a, demos: 4f53cda18c2baa0c}
writer.steps.write_files: {fingerprint: 08fd10f47e910bf8, instructions: bb5275a7f785633a, demos: 4f53cda18c2baa0c}
writer.json.draft: {fingerprint: 049ff1468df64d3c, instructions: 755c2cec338d64e4, demos: 4f53cda18c2baa0c}
writer.guardian.judge: {fingerprint: f57386825fecd90d, instructions: f6435f21b54b7862, demos: 4f53cda18c2baa0c}
writer.council.advise: {fingerprint: 5e8fac89049415cc, instructions: e051175a358b2670, demos: 4f53cda18c2baa0c,
  successor: writer.council.advise, renamed: {pack: contract}}
writer.council.criticise: {fingerprint: d8271db59347e504, instructions: 379ae42a4f79f05b, demos: 4f53cda18c2baa0c,
  successor: writer.council.criticise, renamed: {pack: contract}}
writer.council.synthesizer.draft: {fingerprint: 0bd7436682a9e0d8, instructions: cc39f5385af1ecfb, demos: 4f53cda18c2baa0c}
writer.council.synthesizer.design: {fingerprint: 615bbbd83ca91ad3, instructions: 28ba9095389fc7b5, demos: 4f53cda18c2baa0c}
writer.council.synthesizer.repair: {fingerprint: 2e84445f9a506ca9, instructions: 6f3a2811e28d5521, demos: 4f53cda18c2baa0c}
writer.council.synthesizer.repair_components: {fingerprint: 1ccd3ae487c41eb0, instructions: dceeb09b848b824b, demos: 4f53cda18c2baa0c}
writer.council.judge: {fingerprint: fa6ac940f4f13f72, instructions: 838e9300719e539b, demos: 4f53cda18c2baa0c}
