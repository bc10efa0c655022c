# The team's answers for Plumbline. Edit them, then run Plumbline again.
# `plumbline --help` lists the keys. Your comments are kept.

preset: team
packs: []
projectType: cli
commitConvention: imperative
houseRules:
  - Fix the whole kind of a fault, and make the right value a test.
  - After changing a template or a hook, run `npm run build && node bin/create-plumbline.js --yes`.
issueLog: KNOWN_ISSUES.md
instructions: claude
orchestrator: plumbline-orchestrator
