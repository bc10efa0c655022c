import { quoteWord } from './quote.ts';

const COMMENT_OR_CONTINUATION_PATTERN = /<#[\s\S]*?(?:#>|$)|#.*|`\n/;
const HERE_STRING_PATTERN = /@(?<quote>['"])\n(?<hereString>[\s\S]*?)(?:\n\k<quote>@|$)/;
const ASSIGNMENT_PATTERN = /\$(?<envPrefix>env:)?(?<variable>\w+) *= *(?=(?<literalStart>['"\d])?)/;
const DOTNET_CALL_PATTERN = /\[[\w.]+\]::(?<method>\w+)\(/;
const BRACKET_PATTERN = /[$@]?[({]|[)}](?:\.\w+)*/;
const REDIRECTION_PATTERN = /[\d*]?>>?(?:&\d)?/;
const OPERATOR_PATTERN = /&&|& *(?=\$)|[&,]/;
const WORD_PATTERN = /(?:'[^']*'?|"(?:[^"`]|`[\s\S])*"?|`.|[^\s'"`;|&(){}<>,])+/;

const TOKEN_PATTERN = new RegExp(
  [
    COMMENT_OR_CONTINUATION_PATTERN,
    HERE_STRING_PATTERN,
    ASSIGNMENT_PATTERN,
    DOTNET_CALL_PATTERN,
    BRACKET_PATTERN,
    REDIRECTION_PATTERN,
    OPERATOR_PATTERN,
    WORD_PATTERN,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

/** Matches the single-quoted, double-quoted and unquoted parts of a word, and an unclosed quote. */
const WORD_PART_PATTERN = /(?:'[^']*')+|"(?:[^"`]|`[\s\S])*"|(?:`.|[^'"])+|['"]/g;
/** Matches `$env:NAME`, cmd.exe's `%NAME%`, `$home` and `$pwd`. */
const ENVIRONMENT_VARIABLE_PATTERN = /\$env:(\w+)|%(\w+)%|\$(home|pwd)\b/gi;
const SCRIPT_OPTION_PATTERN = /^(-c(ommand)?|\/\/?[ck]|-e(c|nc|ncodedcommand)?)$/i;

/** The named groups of `TOKEN_PATTERN`. */
type TokenGroups = Partial<Record<'hereString' | 'envPrefix' | 'variable' | 'literalStart' | 'method', string>>;

/** Translates a PowerShell or cmd.exe `line` to Bash syntax for the Bash parser. Blocks become substitutions. */
export function toBashSyntax(line: string): string {
  const source = line.replaceAll('\r\n', '\n').replace(/\$\{((?:env:)?\w+)\}/gi, '$$$1');
  let translation = '';
  let offset = 0;
  for (const { 0: token, index, groups = {} } of source.matchAll(TOKEN_PATTERN)) {
    translation += source.slice(offset, index);
    offset = index + token.length;
    translation += translateToken(token, groups, source[offset]);
  }
  return translation + source.slice(offset);
}

function translateToken(token: string, groups: TokenGroups, nextCharacter: string | undefined): string {
  const { hereString, envPrefix, variable, literalStart, method } = groups;
  if (hereString !== undefined) return quoteWord(hereString);
  if (variable) return literalStart ? `${envPrefix ? 'export ' : ''}${variable}=` : '';
  if (method) return `"$(${translateDotnetMethod(method)} `;
  if (/^(<?#|`\n|,)/.test(token)) return ' ';
  if (/^[$@]?[({]$/.test(token)) return '"$( ';
  if (/^[)}]/.test(token)) return ' )"';
  if (/^[\d*]?>|^&&/.test(token)) return token.replace('*', '&');
  if (token[0] === '&') return nextCharacter === '$' ? 'command ' : '\n';
  return token.replace(WORD_PART_PATTERN, translateWordPart);
}

/** Returns a POSIX command that reads or destroys a file if the .NET `method` does. */
function translateDotnetMethod(method: string): string {
  if (/^Read/i.test(method)) return 'cat';
  return /^(Write|Append|Delete)/i.test(method) ? 'rm -r' : ':';
}

function translateWordPart(part: string): string {
  if (part[0] === "'") return quoteWord(part.slice(1, -1).replaceAll("''", "'"));
  const text = (part[0] === '"' ? part.slice(1, -1) : part)
    .replaceAll('\\', '/')
    .replace(/`([\s\S])/g, (_match, character) => (/["$`]/.test(character) ? `\\${character}` : character))
    .replace(
      ENVIRONMENT_VARIABLE_PATTERN,
      (_match, envName, cmdName, builtinName) => `\${${(envName ?? cmdName ?? builtinName).toUpperCase()}}`,
    )
    .replace(/^\$null$/i, '/dev/null');
  return `"${text}"`;
}

/** Returns the script argument of `powershell -Command …` or `cmd /c …`, decoded if it is Base64. */
export function getWindowsShellScript(argv: readonly string[]): string | undefined {
  const optionIndex = argv.findIndex((argument) => SCRIPT_OPTION_PATTERN.test(argument));
  if (optionIndex < 0) return argv.length === 2 && argv[1]?.includes(' ') ? argv[1] : undefined;
  const script = argv.slice(optionIndex + 1).join(' ');
  const isEncoded = /^-e/i.test(argv[optionIndex] as string);
  return isEncoded ? Buffer.from(script, 'base64').toString('utf16le') : script;
}
