php:
  review:
    - "`==` or `empty()` where `'0'` is valid, a `false` return that isn't checked, and syntax newer than `composer.json` allows."
  security:
    - "`unserialize`, `include` or a shell call with input; unescaped output; SQL without bound values; secrets compared without `hash_equals`."
  test:
    - Assert strictly, as `assertSame` does, and reset static state between tests.
  debug:
    - Rule out a stale autoloader or cache, and a different PHP version or extension set on the command line.
laravel:
  title: Laravel
  review:
    - Relations loaded in a loop, `env()` outside `config/`, and jobs dispatched before the transaction commits.
  security:
    - Mass assignment from `$request->all()`, routes with no policy, `{!! !!}`, and `whereRaw` with input.
symfony:
  title: Symfony
  review:
    - An entity change with no migration, `flush()` or lazy loading in a loop, and request state in a service.
  security:
    - The order of `access_control` rules, actions with no voter, `|raw` in Twig, and DQL built from strings.
