swift:
  review:
    - Force unwraps and `try!`, closures that keep `self` alive, UI work off the main actor, and `@unchecked Sendable`.
    - APIs newer than the deployment target, with no availability check.
  security:
    - Secrets in `UserDefaults` or a plist instead of the Keychain, App Transport Security exceptions, and broad entitlements.
  test:
    - Await asynchronous work instead of sleeping. Say which platforms this machine couldn't run.
  debug:
    - Check the scheme, destination and toolchain version before you suspect the code.
