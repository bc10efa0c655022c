node:
  review:
    - A promise that nobody awaits or catches, an async callback in `forEach`, and `||` where `0` or `''` is valid.
    - A changed `package.json` comes with its lock file, and what runs in production is not a dev dependency.
  security:
    - Input that reaches `exec`, `eval` or a file path; objects merged from input (prototype pollution); regular expressions that backtrack.
  test:
    - Await every asynchronous assertion, and restore mocks and fake timers afterwards.
  debug:
    - Rule out stale build output, two copies of one package, and a mix of ESM and CommonJS.
  release:
    - If it is published, `files` and `exports` in `package.json` cover the built output and nothing private.
deno:
  review:
    - A promise that nobody awaits, a resource left open, and an import with no pinned version.
  security:
    - "`-A` or a bare `--allow-*` flag where a list of hosts, paths or variables would do."
  test:
    - Leave the resource and op sanitizers on; close what the test opens.
typescript:
  title: TypeScript
  review:
    - "`any`, `as`, `!` or `@ts-ignore` that hides a real mismatch, and outside data that is cast instead of parsed."
react:
  title: React
  review:
    - Effects with missing dependencies or no clean-up, state that could be derived, and array indexes as keys.
  security:
    - "`dangerouslySetInnerHTML`, and an `href` built from input."
next:
  title: Next.js
  review:
    - Server-only code imported by a client component, and one user's data in a shared cache.
  security:
    - Server actions and route handlers are public, so each checks access itself. `NEXT_PUBLIC_` values reach the browser.
  debug:
    - For a hydration error, look for time, randomness or `window` used while rendering.
vue:
  title: Vue
  review:
    - Mutated props, reactivity lost by destructuring, and side effects in a computed value.
  security:
    - "`v-html` with input."
svelte:
  title: Svelte
  review:
    - Effects that should be derived values, and module-level state on the server, which all users share.
  security:
    - "`{@html}` with input."
angular:
  title: Angular
  review:
    - Subscriptions that outlive their component, and in-place changes that `OnPush` won't see.
  security:
    - "`bypassSecurityTrust*` calls, and route guards with no check on the server behind them."
nest:
  title: NestJS
  review:
    - Request state kept in a singleton provider, and DTO fields with no validation.
  security:
    - Controllers with no guard, and a `ValidationPipe` without `whitelist`.
vite:
  title: Vite
  security:
    - "`VITE_` variables are compiled into the public bundle."
react-native:
  title: React Native
  review:
    - Long lists that aren't virtualised, and behaviour that was tried on only one of iOS and Android.
  security:
    - Tokens in `AsyncStorage`, which is not encrypted.
nuxt:
  title: Nuxt
  review:
    - Module-level state, which all requests share on the server, and data fetched twice across hydration.
  security:
    - "`runtimeConfig.public` reaches the browser, and each route in `server/` checks access itself."
express:
  title: Express
  review:
    - Middleware order, a handler that responds twice or never, and async errors that miss the error handler.
  security:
    - "`req.query` and `req.body` can hold arrays and objects where a string is expected. Check `trust proxy` and CORS."
fastify:
  title: Fastify
  review:
    - Hooks that mix `async` with `done`, routes with no schema, and plugins that rely on what encapsulation hides.
electron:
  title: Electron
  security:
    - "`nodeIntegration`, `contextIsolation` switched off, IPC handlers that trust their sender, and `shell.openExternal` with input."
