import type { Span } from '../../kit/edits.js';
import { matchesInComments } from '../../kit/js/rewrite/comments.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { calleeName, is, isCall, type Node, parentOf, stringOf } from '../../kit/js/syntax/nodes.js';
import { perFile, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { SDK_SPECIFIER } from '../targets.js';

/** A place where a file names a module of the SDK. */
export interface Reference {
  readonly file: SourceFile;
  readonly specifier: string;
  /** The specifier, without its quotes. */
  readonly span: Span;
  /** A `mock` replaces the module for other files, and `other` is a string that is not known to load it. */
  readonly form: 'import' | 'mock' | 'other';
  /** Absent in a comment. */
  readonly node?: Node;
  /** What it takes: these names, every name, or whichever the program's code is seen to name. */
  readonly names: readonly string[] | 'all' | 'unknown';
}

const MOCKS = /^((do|un|doUn|dont|set|deepUn)?mock|unstable_(un)?mockModule|module)$/i;
const LOADS = /^(require|import)(Actual|Mock)$|^(create|gen)MockFromModule$|^\w*require$/i;
const IN_COMMENT = /(?:import\(|@import\s([^@]*?)\sfrom\s*)['"](@a2a-js\/sdk[\w/]*)['"](?:\)\.(\w+))?/dg;

const wordsIn = (text: string): string[] => text.match(/\w+/g) ?? [];

export const referencesIn = perFile((file): Reference[] => {
  const uses = new Map(moduleUsesOf(file).map((use) => [use.source, use]));
  const inCode = file.find('StringLiteral', 'TemplateLiteral').flatMap((node): Reference | [] => {
    const specifier = stringOf(node) ?? '';
    if (!SDK_SPECIFIER.test(specifier) || /\s/.test(specifier)) return [];
    const base = { file, specifier, node, span: { start: (node.start ?? 0) + 1, end: (node.end ?? 0) - 1 } };
    const use = uses.get(node);
    const callee = calleeOf(node);
    if (MOCKS.test(callee)) return { ...base, form: 'mock', names: [] };
    if (!use) return { ...base, form: LOADS.test(callee) ? 'import' : 'other', names: 'unknown' };
    const isWhole =
      is(use.node, 'ExportAllDeclaration') || (is(use.node, 'ExportNamedDeclaration') && !namesTakenBy(use));
    return {
      ...base,
      form: 'import',
      names: isWhole ? 'all' : (namesTakenBy(use)?.map(({ name }) => name) ?? 'unknown'),
    };
  });
  const inComments = matchesInComments(file, IN_COMMENT).map(([match, place]): Reference => {
    const [, list, specifier = '', name] = match;
    const start = (place.start ?? 0) + (match.indices?.[2]?.[0] ?? 0) - match.index;
    const listed = list?.includes('{') ? wordsIn(list.replace(/\sas\s+\w+/g, '')) : undefined;
    return {
      file,
      specifier,
      span: { start, end: start + specifier.length },
      form: 'import',
      names: name ? [name] : (listed ?? 'unknown'),
    };
  });
  return [...inCode, ...inComments];
});

/** The name of the function whose first argument this is, as in `vi.mock('x')` and `vi.mock(import('x'))`. */
function calleeOf(node: Node): string {
  const parent = parentOf(node);
  if (is(parent, 'ImportExpression')) return calleeOf(parent);
  return isCall(parent) && parent.arguments[0] === node ? (calleeName(parent) ?? '') : '';
}

const wordsByPath = perProject(() => new Map<string, Set<string>>());

/** Whether a file may take a name from a module that it passes on: it, or code that runs with it, has the word. */
export const mayTake = perFile(({ project, path }): ((name: string) => boolean) => {
  const known = wordsByPath(project);
  const near = (isTestFile(path) ? [path] : [...project.graph.linkedTo([path])]).map((other) => {
    const words = known.get(other) ?? new Set(wordsIn(project.tree.read(other) ?? ''));
    known.set(other, words);
    return words;
  });
  return (name) => near.some((words) => words.has(name));
});
