import type { Check } from '../../check.js';

export const WIRE_RULE = {
  id: 'wire',
  title: 'The server behaves differently on the wire',
  why: 'The server was started in a sandbox before and after the migration. It no longer starts, it requires an input that it did not, or it no longer tells its clients something that it did, such as a tool, a field, a description or a default.',
};

export const wire: Check = {
  name: 'wire',
  heading: 'Wire',
  noun: 'wire',
  asProof: 'the wire check',
  whenNothingToCheck: 'no server was found to start; name one with `verify.command`',
  rules: (transform) => (transform.wire ? [WIRE_RULE] : []),
  whyNotApplicable: ({ migrations }) =>
    migrations.some(({ migration }) => migration.ecosystem === 'npm') ? undefined : 'only Node.js servers are started',
  whySkipped: ({ options }) => (options.verify ? undefined : 'turned off'),
  load: () => import('./run.js'),
};
