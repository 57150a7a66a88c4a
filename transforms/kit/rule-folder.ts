import { readdirSync } from 'node:fs';
import type { RuleInfo } from './migration.js';

/** The files of a `rules` folder that are rules, in the order of their names. */
export const ruleFilesIn = (folder: string | URL): string[] =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.ts') && name !== 'index.ts')
    .sort();

/**
 * Every rule beside an `index.ts`, so that a new one needs no entry in a list. Each file exports the one rule that
 * has its name. The build puts plain imports of the same files in the place of that `index.ts`.
 */
export async function rulesBeside<Rule extends RuleInfo>(index: string): Promise<Rule[]> {
  const [, migration] = /([^/]+)\/rules\/index\.ts$/.exec(index) ?? [];
  const rules: Rule[] = [];
  for (const file of ruleFilesIn(new URL('.', index))) {
    const id = `${migration}/${file.replace(/\.ts$/, '')}`;
    const [rule, ...others] = Object.values<Rule>(await import(/* @vite-ignore */ new URL(file, index).href));
    if (rule?.id !== id || others.length > 0) throw new Error(`${file} must export the rule ${id}, and nothing else`);
    rules.push(rule);
  }
  return rules;
}
