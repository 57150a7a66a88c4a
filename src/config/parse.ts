import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import type { Migration } from '../../transforms/kit/migration.js';
import { refuseLongConfig } from './config.js';
import { ConfigError, type ConfigProblem } from './error.js';
import { type ConfigFile, configSchema } from './schema.js';

const NOT_UTF8 = 'the file is not UTF-8; save it as that';

type KeyPath = readonly PropertyKey[];

/** `source` names the file in errors. */
export function parseConfig(text: string, source: string, migrations: readonly Migration[]): ConfigFile {
  refuseLongConfig(source, text.length);
  if (text.includes('\0')) throw new ConfigError(source, [{ line: 1, message: NOT_UTF8 }]);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;

  const [syntax] = document.errors;
  if (syntax) {
    const line = lineAt(syntax.pos[0]);
    // Text copied from a web page brings these along, and no editor shows them.
    const isPasted = text.split('\n')[line - 1]?.includes('\u00A0');
    const cause = isPasted ? 'the line holds a no-break space; type a plain one' : syntax.message;
    throw new ConfigError(source, [{ line, message: `bad YAML: ${cause}` }]);
  }
  visit(document, {
    Scalar(_key, { value, tag, range }) {
      const line = lineAt(range?.[0] ?? 0);
      if (String(value).includes('\uFFFD')) throw new ConfigError(source, [{ line, message: NOT_UTF8 }]);
      if (!tag?.startsWith('!')) return;
      throw new ConfigError(source, [{ line, message: 'bad YAML: a value that starts with ! needs quotes' }]);
    },
    // An unquoted glob such as **/old reads as an alias. No setting is long enough to need a real one.
    Alias(_key, { range }) {
      const message = 'bad YAML: a value that starts with * needs quotes, and aliases are not supported';
      throw new ConfigError(source, [{ line: lineAt(range?.[0] ?? 0), message }]);
    },
  });

  const result = configSchema(migrations).safeParse(settingsOf(document), { jitless: true });
  if (result.success) return result.data;

  const problems = result.error.issues
    .flatMap((issue) => explain(issue, [], migrations))
    .map(({ path, message }): ConfigProblem => {
      return { line: lineAt(offsetOf(document, path)), key: path.join('.') || undefined, message };
    })
    .sort((a, b) => a.line - b.line);
  throw new ConfigError(source, problems);
}

function settingsOf(document: Document): unknown {
  // A key whose entries are all commented out has no value, and means the same as no key.
  const dropEmpty = (_key: unknown, value: unknown): unknown => value ?? undefined;
  return document.toJS({ reviver: dropEmpty }) ?? {};
}

function explain(
  issue: z.core.$ZodIssue,
  parent: KeyPath,
  migrations: readonly Migration[],
): { path: KeyPath; message: string }[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], message: unknownKey(path, migrations) }));
  }
  if (issue.code === 'invalid_union') {
    const inside = issue.errors.flat().filter((inner) => inner.path.length > 0 || inner.code === 'unrecognized_keys');
    if (inside.length > 0) return inside.flatMap((inner) => explain(inner, path, migrations));
  }
  return [{ path, message: issue.message }];
}

function unknownKey([section]: KeyPath, migrations: readonly Migration[]): string {
  if (section === 'migrations') return `is not a migration; they are ${migrations.map(({ id }) => id).join(', ')}`;
  const known = section === 'verify' ? ['command', 'env', 'scripts'] : Object.keys(configSchema(migrations).shape);
  return `is not a setting; they are ${known.join(', ')}`;
}

/** Where the key or list item at `path` starts, or the nearest one above it. */
function offsetOf(document: Document, path: KeyPath): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const above = path.slice(0, -1);
  const last = String(path.at(-1));
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === last)?.key
    : isSeq(parent) && parent.items[Number(last)];
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, above);
}
