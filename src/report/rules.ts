import type { Migration, RuleInfo } from '../../transforms/kit/migration.js';
import { code, fence, table } from './markdown.js';
import type { Colors } from './plain-text.js';

/** What `sdkshift explain` prints for one rule. */
export function explanation(rule: RuleInfo, colors: Colors): string {
  const example = (label: string, source: string): string[] =>
    source ? [`${colors.bold(label)}\n${source.trimEnd().replace(/^(?=.)/gm, '  ')}`] : [];
  const heading = `${colors.bold(rule.id)}${rule.security ? colors.yellow(' (security)') : ''}\n${rule.title}`;
  return `${[heading, rule.why, ...example('Before', rule.before), ...example('After', rule.after)].join('\n\n')}\n`;
}

/** The page of the manual for one migration. */
export function rulePage(migration: Migration, rules: readonly RuleInfo[]): string {
  const language = migration.ecosystem === 'composer' ? 'php' : 'ts';
  const example = (label: string, source: string): string[] => (source ? [`${label}:`, fence(source, language)] : []);
  const runs = migration.optIn
    ? `It runs only when asked for: ${code(`--only ${migration.id}`)}.`
    : 'It runs by default.';
  const sections = [
    `<!-- Generated from the rules by \`npm run docs\`. -->\n# ${migration.id}`,
    `Migrates ${migration.title}, in packages that depend on ${code(migration.detects.name)} ${code(migration.detects.versions)}. ${runs}`,
    table(
      ['Rule', 'Subject'],
      rules.map(({ id, title }) => [`[${code(id)}](#${id.replace(/[^\w-]/g, '')})`, title]),
    ),
    ...rules.flatMap((rule) => [
      `## ${rule.id}`,
      `${rule.title}${rule.security ? ' (security)' : ''}`,
      rule.why,
      ...example('Before', rule.before),
      ...example('After', rule.after),
    ]),
  ];
  return `${sections.join('\n\n')}\n`;
}
