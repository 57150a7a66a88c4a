import type { Plan, Settings } from '../../kit/migration.js';

// `index.ts` loads this on every run, so it imports nothing heavy.

export const MOVE_PROVEN: Plan = {
  id: 'move-proven',
  does: 'moves to zod 4 only the schemas that are proven to behave the same there',
};
export const KEEP_ZOD: Plan = {
  id: 'keep-zod',
  does: 'keeps every schema on the zod that it has, behind a small adapter',
};
export const UPGRADE_ZOD: Plan = {
  id: 'upgrade-zod',
  does: 'moves every schema that can move to zod 4, and lists what may change',
};

export function plansFor({ zod }: Settings): readonly [Plan, ...Plan[]] {
  if (zod === 'keep') return [KEEP_ZOD];
  return zod === 'upgrade' ? [UPGRADE_ZOD] : [MOVE_PROVEN, KEEP_ZOD];
}

/** The plan that a run follows. */
export function modeOf({ settings, plan }: { readonly settings: Settings; readonly plan: string | undefined }): Plan {
  const plans = plansFor(settings);
  return plans.find(({ id }) => id === plan) ?? plans[0];
}
