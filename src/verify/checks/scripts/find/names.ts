import type { Kind } from './programs.js';

/** The usual names of each kind of gate, the most usual first. `-`, `:` and `_` count as the same. */
const USUAL: Readonly<Record<Kind, readonly string[]>> = {
  build: ['build', 'compile', 'build:all', 'build:ts', 'build:prod', 'bundle'],
  types: ['typecheck', 'type:check', 'check:types', 'types:check', 'lint:types', 'test:types', 'ts:check', 'tsc'],
  lint: ['lint:check', 'lint:ci', 'check:lint', 'lint', 'eslint', 'lint:js', 'lint:ts', 'lint:eslint', 'biome:check'],
  format: [
    ...['format:check', 'check:format', 'fmt:check', 'check:fmt', 'prettier:check', 'check:prettier'],
    ...['lint:format', 'lint:prettier', 'format:ci', 'format', 'fmt', 'prettier'],
  ],
  test: ['test', 'test:ci', 'test:run', 'test:unit', 'tests', 'unit', 'vitest', 'jest', 'test:coverage', 'coverage'],
};

/** Scripts that run several gates. */
export const AGGREGATES = ['check', 'ci', 'verify', 'validate'];

const WORDS: readonly (readonly [Kind, RegExp])[] = [
  ['types', /\b(?:type-?check|types|tsc)\b/],
  ['format', /\b(?:format|fmt|prettier)\b/],
  ['lint', /\b(?:lint|eslint|biome)\b/],
  ['test', /\b(?:tests?|unit|coverage|e2e)\b/],
  ['build', /\b(?:build|compile|bundle|generate|codegen)\b/],
];

/** Those of `names` that are usual for a kind, the most usual first. */
export function usualNames(kind: Kind, names: readonly string[]): string[] {
  return USUAL[kind].flatMap((usual) => names.filter((name) => name.replace(/[-_]/g, ':').toLowerCase() === usual));
}

/** Those that test one part, such as `api:test`, and do not say that they need a service or a person. */
export function partialTestNames(names: readonly string[]): string[] {
  const needsMore = /e2e|int(?:egration)?\b|live|smoke|manual|debug|update|record/i;
  return names.filter((name) => kindOfName(name) === 'test' && !needsMore.test(name));
}

/** Whether a script's name says that it checks something. */
export function soundsLikeGate(name: string): boolean {
  return kindOfName(name) !== undefined || name.split(/\W|_/).some((word) => AGGREGATES.includes(word));
}

/** The kind of gate that a word in a script's name suggests. */
export function kindOfName(name: string): Kind | undefined {
  return WORDS.find(([, word]) => word.test(name.replaceAll('_', ':').toLowerCase()))?.[0];
}
