import ignore from 'ignore';

/** A test for paths against patterns as in `.gitignore`, where a folder stands for all that is in it. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  // Routers name folders `[id]`, which as a pattern would match only `i` and `d`.
  const readings = (pattern: string): string[] => [...new Set([pattern, pattern.replace(/(?<!\\)[[\]]/g, '\\$&')])];
  const rules = ignore({ allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')).flatMap(readings),
  );
  return (path) => rules.ignores(path);
}
