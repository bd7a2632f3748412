# The predictors of signature version 2, in the form of `version_1.yaml`.
finalizer.extractor.extract: {fingerprint: f1fe5dea1988de63, instructions: 79e53e091daf2721, demos: 4f53cda18c2baa0c,
  successor: finalizer.extractor.extract}
finalizer.extractor.repair: {fingerprint: 0136252e35611cb2, instructions: 164eee18d0db6492, demos: 4f53cda18c2baa0c,
  successor: finalizer.extractor.repair}
finalizer.criteria.write: {fingerprint: 527340221f01cafd, instructions: 7329e325923de84d, demos: 8ba6c58a6bc53bb1,
  successor: finalizer.criteria.write}
finalizer.summarizer.summarize: {fingerprint: c3bfc776b17f895b, instructions: 558dd0ce2f05f380, demos: 4f53cda18c2baa0c,
  successor: finalizer.summarizer.summarize}
finalizer.conflicts.judge: {fingerprint: 6130980776c3a75c, instructions: 472ffc5476a33646, demos: 4f53cda18c2baa0c}
finalizer.conflicts.confirm: {fingerprint: b22060144da18f8b, instructions: 247df7ce72fbc3ca, demos: 8d8c7aefdedb46c8}
writer.architect.router.route: {fingerprint: 56efe989504e7dcd, instructions: e4d9f013747f93b7, demos: 4f53cda18c2baa0c,
  successor: writer.architect.router.route}
writer.architect.plan: {fingerprint: 54c20b4757ed93dd, instructions: 3c195ca3bfb601e4, demos: 4f53cda18c2baa0c,
  successor: writer.architect.plan}
writer.drafter.draft: {fingerprint: 1c6234605d0e8647, instructions: 83649a1c5a2aa4f9, demos: 4f53cda18c2baa0c,
  successor: writer.drafter.draft}
writer.drafter.design: {fingerprint: 1c6234605d0e8647, instructions: 99b234a908c6407d, demos: 4f53cda18c2baa0c,
  successor: writer.drafter.design}
writer.judge.rule: {fingerprint: b3017793256a61be, instructions: 03e17df6290f9433, demos: 4f53cda18c2baa0c}
writer.council.advise: {fingerprint: 10af70b848403419, instructions: 67a23069f15f7ca9, demos: 4f53cda18c2baa0c,
  successor: writer.council.advise}
writer.council.criticise: {fingerprint: a6dcdcb4ba56546a, instructions: ef53af2e0b7e25ee, demos: 4f53cda18c2baa0c,
  successor: writer.council.criticise}
writer.council.judge: {fingerprint: 8677f99891962270, instructions: d9b793da230bfa43, demos: 4f53cda18c2baa0c}
