go:
  review:
    - Errors that are dropped or wrapped without `%w`, a `context` that isn't passed on, and bodies or rows left open.
    - Goroutines with no way to end, maps shared without a lock, and `append` to a slice that someone else holds.
  security:
    - SQL built with `Sprintf`, `text/template` for HTML, `math/rand` for tokens, `InsecureSkipVerify`, and servers with no timeouts.
  test:
    - Use table tests with `t.Run`, `t.TempDir` and `httptest`. Run concurrent code with `-race`.
  debug:
    - "`-count=1` gets past the test cache, and `-race` finds shared state. An interface that holds a nil pointer is not nil."
  release:
    - "`go.mod` has no local `replace`, and a module imported at v2 or later has that suffix in its path."
