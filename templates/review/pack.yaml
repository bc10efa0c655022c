summary: Review a diff, triage pull request comments, apply the fixes, deep review
