// Checks that run nothing: `proof` passes, and `gates` does not run where there is a file `no-sandbox`.
import type { Check } from '../../../src/verify/check.js';

function check(name: string, fields: Partial<Check> = {}): Check {
  const inRepository = async () => ({ outcomes: [{ status: 'passed' as const, detail: 'fine' }] });
  const wording = { name, heading: name, noun: name, asProof: `the ${name} check`, whenNothingToCheck: '' };
  return { ...wording, rules: () => [], whySkipped: () => undefined, load: async () => ({ inRepository }), ...fields };
}

export const checks = [
  check('proof'),
  check('gates', {
    ciStandsIn: true,
    whySkipped: ({ before }) => (before.paths.includes('no-sandbox') ? 'there is no sandbox' : undefined),
  }),
];
