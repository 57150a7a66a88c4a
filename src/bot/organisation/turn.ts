import type { Config } from '../../config/config.js';
import type { RepositoryContext } from '../pull-request/task.js';
import type { Visit } from '../visit.js';
import type { Upstream } from './inventory/upstream.js';
import { closedUntil, limitDetail, scheduleDetail } from './policy.js';

/** Says why a migration has to wait for its pull request, or else counts that as opened. */
export function turnTaker(
  visit: Visit & { readonly config: Config },
  { held }: Upstream,
): NonNullable<RepositoryContext['whyNotYet']> {
  const { config, mode, named } = visit;
  const places = config.openLimit === undefined || mode === 'scan' ? Number.POSITIVE_INFINITY : (visit.mayOpen ?? 0);
  const admitted = new Set<string>();
  return ({ id }) => {
    if (admitted.has(id)) return undefined;
    if (held.has(id)) return { state: 'upstream' };
    if (named) return undefined;
    const opening = closedUntil(config);
    if (opening) return { state: 'waiting', detail: scheduleDetail(opening) };
    if (admitted.size >= places) return { state: 'waiting', detail: limitDetail(config) };
    admitted.add(id);
    return undefined;
  };
}
