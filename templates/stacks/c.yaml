c:
  review:
    - Who owns each allocation, on error paths too; bounds and string terminators; signed overflow; unchecked return values.
    - A changed public struct or header can break the ABI, and a new source file must be in every build definition.
  security:
    - Lengths from input that reach `memcpy` or an allocation, use after free, and input as a format string.
  test:
    - Try sizes of zero, one and the maximum, under the sanitizers if the build offers them.
  debug:
    - If a fault moves with the optimisation level, suspect undefined behaviour. Rule out stale object files.
cmake:
  title: CMake
meson:
  title: Meson
