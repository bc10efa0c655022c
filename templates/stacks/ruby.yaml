ruby:
  review:
    - A `rescue` that swallows the error, `||=` on a value that can be false, mutated arguments, and patches to core classes.
  security:
    - "`send`, `eval`, `Marshal.load`, `open` or a shell string with input; `^` and `$` where a check needs `\\A` and `\\z`."
  test:
    - Tests must pass in any order, so restore whatever global state they change.
  debug:
    - Run through `bundle exec`, and repeat an order-dependent failure with its seed.
  release:
    - For a gem, the gemspec's `files` has the new files, and `required_ruby_version` is still true.
rails:
  title: Rails
  review:
    - Queries in a loop that need `includes`, uniqueness with no index, migrations that lock a table, and jobs queued before the commit.
  security:
    - Records not scoped to the current user, `permit!`, `html_safe`, interpolation in `where` or `order`, and `master.key` in git.
