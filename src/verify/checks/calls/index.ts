import type { Check } from '../../check.js';

export const CALLS_RULE = {
  id: 'calls',
  title: 'A call to the server ends differently',
  why: 'The server was started in a sandbox before and after the migration, and given the same made-up calls. One is now accepted or refused where it was not, reaches its handler with other values, or has another result. Further runs of both sides showed that this is no matter of chance or time.',
};

export const calls: Check = {
  name: 'calls',
  heading: 'Calls',
  noun: 'calls',
  whenNothingToCheck: 'no server was found to call',
  rules: (transform) => (transform.wire?.calls ? [CALLS_RULE] : []),
  whyNotApplicable: ({ migrations }) =>
    migrations.some(({ transform }) => transform.wire?.calls) ? undefined : 'this migration makes no calls',
  whySkipped: ({ options }) => (options.verify ? undefined : 'turned off'),
  // The wire check has already said that a server no longer starts.
  repeats: (finding, earlier) => finding.message === earlier.message && finding.file === earlier.file,
  load: () => import('./run.js'),
};
