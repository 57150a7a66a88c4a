import type { Check } from '../../check.js';

export const TYPE_ERROR_RULE = {
  id: 'type-error',
  title: 'A type error that the migration added',
  why: 'The project was installed and type-checked before and after the migration, and this error appears only after. Errors that were already there are not reported. Your own compiler shows it in full. Mend it where the value is made, which may be below the line: with `as const` on a literal, an annotation, or the shape that the new SDK asks for.',
};

export const types: Check = {
  name: 'types',
  heading: 'Types',
  noun: 'type',
  asProof: 'a full type check',
  whenNothingToCheck: 'no JavaScript or TypeScript package changed',
  rules: () => [TYPE_ERROR_RULE],
  whySkipped: ({ options }) => (options.verify ? undefined : 'turned off'),
  load: async () => (await import('./run.js')).runner,
};
