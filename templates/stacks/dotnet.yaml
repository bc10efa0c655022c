dotnet:
  review:
    - "`.Result`, `.Wait()` or `async void`; a `CancellationToken` that isn't passed on; an `IDisposable` that isn't disposed."
    - A scoped service held by a singleton, a query enumerated twice, and `!` that hides a null.
  security:
    - Raw SQL built from strings, `BinaryFormatter` or `TypeNameHandling`, and secrets in `appsettings*.json`.
  test:
    - Asynchronous tests return `Task`. Don't depend on the machine's culture or time zone.
  debug:
    - Read the inner exception, and check the target framework and the SDK that `global.json` asks for.
  release:
    - Every target framework builds in the Release configuration.
csharp:
  title: C#
fsharp:
  title: F#
aspnet:
  title: ASP.NET Core
  review:
    - Middleware order, and an `HttpContext` or `DbContext` used after its request or from two tasks.
  security:
    - Endpoints with no authorisation, entities bound straight from a request, and missing anti-forgery checks.
