// Each predicate in this file takes a path that is relative to the project root and uses forward slashes.

const MARKDOWN_PATTERN = /\.(md|mdx|markdown)$/i;

const DOCUMENTATION_PATTERNS = [
  MARKDOWN_PATTERN,
  /\.(rst|adoc|asciidoc|rdoc)$/i,
  /^(docs?|documentation)(\/|$)/i,
  /(^|\/)mkdocs\.ya?ml$/i,
  /(^|\/)(readme|changelog|changes|contributing|authors|notice|news|licen[cs]e)(\.txt)?$/i,
];
/** A nested `docs` directory may contain source code, so only its text and image files are documentation. */
const NESTED_DOCS_DIRECTORY_PATTERN = /\/docs?\//;
const DOCUMENTATION_ASSET_PATTERN = /\.(txt|png|jpe?g|gif|svg|webp|mmd|puml)$/i;

const TEST_PATTERNS = [
  // Directory names
  /(^|\/)(tests?|specs?|e2e|cypress|\w+[-_]tests?)(\/|$)/i,
  /(^|\/)(database\/factories|(test[-_]?)?fixtures|test[-_]?(data|utils|helpers))(\/|$)/i,
  /(^|\/)__(tests?|mocks|snapshots|fixtures)__(\/|$)/i,
  // File names
  /[._-](tests?|spec|cy|e2e|test-d|unittest)\.\w+$/,
  /(^|\/)(test_[^/]+|conftest\.py|tests?\.(py|rs|[cm]?[jt]s)|setupTests\.\w+)$/,
  /\.(snap|feature|bats|golden)$/,
  // Conventions of the JVM, .NET, Swift and PHP, such as `CartTest.java`, `Shop.Tests/` and `androidTest/`
  /[\w.](Tests?|Spec|IT)\.(java|kt|scala|groovy|cs|fs|swift|php)$/,
  /[\w.]Tests?\//,
];

export function isMarkdownFile(path: string): boolean {
  return MARKDOWN_PATTERN.test(path);
}

export function isDocumentationFile(path: string): boolean {
  if (DOCUMENTATION_PATTERNS.some((pattern) => pattern.test(path))) return true;
  return NESTED_DOCS_DIRECTORY_PATTERN.test(path) && DOCUMENTATION_ASSET_PATTERN.test(path);
}

export function isTestFile(path: string): boolean {
  return TEST_PATTERNS.some((pattern) => pattern.test(path));
}
