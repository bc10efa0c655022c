summary: Commit, rebase, open a pull request, stack pull requests
