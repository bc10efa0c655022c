dart:
  review:
    - Futures that aren't awaited, streams that aren't cancelled, `!` or `late` that can throw, and stale generated `.g.dart` files.
  security:
    - A `badCertificateCallback` that accepts anything, and secrets passed as compile-time defines, which end up in the build.
  test:
    - Await `expectLater` for futures and streams.
  release:
    - "`pubspec.yaml` has the new version, and no `dependency_overrides` left from development."
flutter:
  review:
    - A `BuildContext` used after `await` with no `mounted` check, controllers that aren't disposed, and work started in `build`.
  test:
    - Pump after each action in a widget test. Never update a golden file just to get a pass.
