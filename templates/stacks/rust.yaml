rust:
  review:
    - "`unwrap`, indexing or slicing that input can make panic, `as` casts that truncate, and a lock held across `.await`."
    - "`unsafe` with no stated invariant, and code that builds only with the default features."
  security:
    - Each `unsafe` block and FFI boundary, allocations sized by input, arithmetic that wraps in release builds, and new `build.rs` files.
  test:
    - Test the public interface from `tests/`, and assert on the error's variant, not just `is_err()`.
  debug:
    - Set `RUST_BACKTRACE=1`. Compare debug with release, and the features that are on.
  release:
    - If it is published, path dependencies carry versions, and `rust-version` is still true.
tauri:
  title: Tauri
  security:
    - Each command can be called by the web view. Check its arguments, and the scope of each capability.
