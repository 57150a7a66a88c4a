import ignore from 'ignore';

/** A test for paths against patterns as in `.gitignore`, where a folder stands for all that is in it. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const rules = ignore({ allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')),
  );
  return (path) => rules.ignores(path);
}

/** The patterns in a `.gitattributes` that set an attribute, and with a `!` those that unset it. */
export function patternsWithAttribute(gitattributes: string, attribute: string): string[] {
  return gitattributes.split('\n').flatMap((line) => {
    const [pattern = '', ...attributes] = line.trim().split(/\s+/);
    if (attributes.includes(attribute) || attributes.includes(`${attribute}=true`)) return [pattern];
    return attributes.includes(`-${attribute}`) || attributes.includes(`${attribute}=false`) ? [`!${pattern}`] : [];
  });
}
