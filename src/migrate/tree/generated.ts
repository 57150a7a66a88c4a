import { posix } from 'node:path';
import { SCRIPT } from '../../packages/paths.js';

const COMPILED = /\.(?:d\.[cm]?ts|[cm]?js)$/;
const TYPESCRIPT_EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts'];
const SOURCE_EXTENSIONS = [...TYPESCRIPT_EXTENSIONS, '.js', '.jsx', '.mjs', '.cjs'];
const OUTPUT_FOLDER = /^((?:[^/]+\/)*?)(dist|build|out|lib)\/(.+)$/;
const FRAMEWORK_OUTPUT = /(?:^|\/)\.(?:next|nuxt|svelte-kit|output|wrangler|vercel|smithery)\//;

const LEADING_COMMENTS = /^(?:\s+|<\?php|(?:\/\/|#).*|\/\*[\s\S]*?(?:\*\/|$))*/;
/** The sentence must be about the file: "serves auto-generated docs" in a header says nothing of it. */
const GENERATED_NOTICE =
  /@generated\b|^\W*(?:this (?:file|code) (?:is|was|has been) )?(?:auto-?|automatically |code )?generated\b.*\n?.*\bdo not (?:edit|modify)\b|^\W*this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )generated\b/im;

/** Whether the file's opening comment says that a tool wrote it. */
export function hasGeneratedNotice(text: string): boolean {
  return GENERATED_NOTICE.test(LEADING_COMMENTS.exec(text.slice(0, 1000))?.[0] ?? '');
}

/** Whether most of a script is statements packed onto very long lines. One long string or table is not that. */
export function isMinified(path: string, text: string): boolean {
  if (!SCRIPT.test(path)) return false;
  if (/\.min\.[cm]?js$/.test(path)) return true;
  const packed = text.split('\n').filter((line) => line.length > 1000 && line.split(/[;)]\w|\)[{;]/, 21).length > 20);
  return packed.reduce((length, line) => length + line.length, 0) > text.length / 2;
}

/**
 * Whether a build wrote the file, which takes finding the source that it was built from. JavaScript that was compiled
 * once and is now all there is, as in a published package, is the source.
 */
export function isBuildOutput(
  path: string,
  paths: ReadonlySet<string>,
  hasSourceFolder: (root: string) => boolean,
): boolean {
  if (FRAMEWORK_OUTPUT.test(path)) return true;
  if (!COMPILED.test(path)) return false;
  const stem = path.replace(COMPILED, '');
  const exists = (base: string, extensions: readonly string[]): boolean =>
    extensions.some((extension) => paths.has(base + extension));
  // Beside a TypeScript file of the same name, `.mjs` and `.cjs` are as often a hand-written launcher as its output.
  if (/\.(?:js|d\.ts)$/.test(path) && exists(stem, ['.ts', '.tsx'])) return true;

  const [, root = '', folder, inside] = OUTPUT_FOLDER.exec(stem) ?? [];
  if (inside === undefined || /(?:^|\/)src\//.test(root)) return false;
  if (folder === 'dist' && hasSourceFolder(root)) return true;
  // The output may have one more level than the source: `lib/esm/index.js`.
  return [inside, inside.slice(inside.indexOf('/') + 1)].some(
    (name) =>
      exists(posix.join(root, 'src', name), folder === 'lib' ? TYPESCRIPT_EXTENSIONS : SOURCE_EXTENSIONS) ||
      (folder !== 'lib' && exists(root + name, TYPESCRIPT_EXTENSIONS)),
  );
}
