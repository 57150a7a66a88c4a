import type { RuleInfo } from '../../transforms/kit/migration.js';

const RULES = {
  lockfile: {
    title: 'The lockfile or the install needs a person',
    why: 'The lockfile could not be refreshed, or the package manager rejects the new dependencies. A frozen install fails until the command in the follow-up has been run and its result committed.',
  },
  'type-error': {
    title: 'A type error that the migration added',
    why: 'The project was installed and type-checked before and after the migration, and this error appears only after. Errors that were already there are not reported.',
  },
  wire: {
    title: 'The server behaves differently on the wire',
    why: 'The server was started in a sandbox before and after the migration. It no longer starts, it requires an input that it did not, or it no longer tells its clients something that it did, such as a tool, a field, a description or a default.',
  },
} as const;

export function ruleId(migrationId: string, name: keyof typeof RULES): string {
  return `${migrationId}/${name}`;
}

/** The rules that the checks report under a migration's name. */
export function checkRules(migrationId: string): RuleInfo[] {
  return Object.entries(RULES).map(([name, rule]) => ({
    id: `${migrationId}/${name}`,
    ...rule,
    before: '',
    after: '',
  }));
}
