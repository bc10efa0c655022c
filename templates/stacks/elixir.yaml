elixir:
  review:
    - An `{:error, _}` that nothing handles, processes outside a supervisor, and slow work inside a `GenServer` call.
  security:
    - "`String.to_atom`, `binary_to_term` or `Code.eval_string` with input, and secrets in compile-time config."
  test:
    - "Use `async: true` only with no shared state, and `assert_receive` instead of sleeping."
  debug:
    - Repeat a flaky test with its `--seed`. The first crash in the log is the cause; the rest are restarts.
phoenix:
  title: Phoenix
  review:
    - Queries in a loop that need `preload`, and validations with no database constraint behind them.
  security:
    - LiveView events that don't check access again, `raw` with input, and changesets that cast privileged fields.
