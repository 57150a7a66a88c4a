import { groupBy } from '../../../group-by.js';
import type { Outcome, Wait } from '../../outcome.js';

/** One of the organisation's packages that others wait for. */
export interface AwaitedLibrary {
  readonly name: string;
  readonly repository: string;
  readonly until: Wait['until'];
  /** Those that depend on it, and those that wait for their libraries in turn. */
  readonly waiting: readonly Outcome[];
}

const waitsOf = ({ migrations }: Outcome): Wait[] =>
  migrations.flatMap(({ state, waitsFor = [] }) => (state === 'refused' ? [] : waitsFor));

/** The one that holds up most comes first. */
export function awaitedLibraries(outcomes: readonly Outcome[]): AwaitedLibrary[] {
  const all = outcomes.flatMap((outcome) =>
    waitsOf(outcome).flatMap(({ name, repository, until }) =>
      repository && until !== 'raised' ? { name, repository, until, outcome } : [],
    ),
  );
  return groupBy(all, ({ name }) => name)
    .map((same) => {
      const { name, repository, until } = same[0];
      const waiting = new Set(same.map(({ outcome }) => outcome));
      for (const user of waiting) {
        for (const each of all)
          if (each.repository === user.repository && each.outcome.repository !== repository) waiting.add(each.outcome);
      }
      return { name, repository, until, waiting: [...waiting] };
    })
    .sort((a, b) => b.waiting.length - a.waiting.length || a.name.localeCompare(b.name, 'en'));
}

/** The repositories of those libraries come first, and the rest keep their order. */
export function mostAwaitedFirst(outcomes: readonly Outcome[]): Outcome[] {
  const order = awaitedLibraries(outcomes).map(({ repository }) => repository);
  const rank = ({ repository }: Outcome): number =>
    order.includes(repository) ? order.indexOf(repository) : order.length;
  return outcomes.toSorted((a, b) => rank(a) - rank(b));
}
