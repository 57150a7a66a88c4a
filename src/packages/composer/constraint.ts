import minVersion from 'semver/ranges/min-version.js';

const TERM =
  /^(\^|~|[<>]=?|!=|<>|==?)?v?(\d+|[*x])((?:\.(?:\d+|[*x])){0,3})(?:[-._]?(?:dev|(?:stable|alpha|beta|rc|patch|pl|[abp])[-.]?\d*(?:-dev)?))?(?:\+\S+)?$/i;

/** A Composer constraint as an npm range. Undefined when it names a branch, or cannot be read. */
export function toNpmRange(constraint: string): string | undefined {
  const alternatives = constraint
    .trim()
    .split(/\s*\|\|?\s*/)
    .map(alternativeToNpm);
  return alternatives.includes(undefined) ? undefined : alternatives.join(' || ');
}

function alternativeToNpm(alternative: string): string | undefined {
  // In `1.7.5 as 2.0.0` the left side is what gets installed.
  const plain =
    alternative
      .replace(/\s+as\s+\S+$/, '')
      .replace(/#\S+|@(?:dev|alpha|beta|rc|stable)\b/gi, '')
      .trim() || '*';
  const [, low, high] = /^(\S+) +- +(\S+)$/.exec(plain) ?? [];
  // Composer reads `1.0 - 1.4` as npm does: the upper end is filled with wildcards.
  if (low && high) return TERM.test(low) && TERM.test(high) ? `${low} - ${high}` : undefined;
  const terms = plain
    .replace(/([<>=^~])\s+/g, '$1')
    .split(/[\s,]+/)
    .map(termToNpm);
  return terms.includes(undefined) ? undefined : terms.join(' ');
}

function termToNpm(term: string): string | undefined {
  const [, operator = '=', first, rest = ''] = TERM.exec(term) ?? [];
  if (first === undefined) return undefined;
  const parts = `${first}${rest}`.split('.').slice(0, 3);
  if (operator === '!=' || operator === '<>') return '*';
  if (operator === '^') return `^${parts.join('.')}`;
  if (parts.some((part) => /[*x]/i.test(part))) return `${operator.replace(/^==?$|~/, '')}${parts.join('.')}`;
  // Composer fills a short version with zeros where npm reads wildcards, and its `~1.7` runs up to 2.0.
  const full = [...parts, '0', '0'].slice(0, 3).join('.');
  if (operator === '~') return parts.length < 3 ? `>=${full} <${Number(first) + 1}.0.0-0` : `~${full}`;
  return `${operator.replace('==', '=')}${full}`;
}

/** The lowest version that a constraint allows; undefined when it sets no lower end. */
export function lowestVersion(constraint: string): string | undefined {
  const range = toNpmRange(constraint);
  if (range === undefined || /^[*x]$/i.test(range)) return undefined;
  return minVersion(range, { loose: true })?.version;
}
