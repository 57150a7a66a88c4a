import type { Config } from '../../config/config.js';
import type { Repository } from '../../github/repositories.js';
import { type Outcome, repositoryOutcome } from '../outcome.js';
import { sharedRepository } from './config.js';
import { type Inventory, librariesFirst } from './inventory/inventory.js';
import { dueCount, excludedDetail, freePlaces, isIncluded, withLimitShown } from './policy.js';
import { type RunOptions, reconcileAll } from './reconcile-all.js';

/** An owner's repositories, with its config and what they publish. */
export interface Organisation {
  readonly repositories: readonly Repository[];
  readonly config: Config;
  readonly inventory: Inventory;
}

/** Those to visit, libraries first. The one with the organisation's config has to report a fault in it. */
export function toVisit({ repositories, config, inventory }: Organisation): Repository[] {
  return librariesFirst(
    inventory,
    repositories.filter(({ name }) => name === sharedRepository || isIncluded(config, name)),
  );
}

/** Reconciles the repositories that `isChosen` picks, within the organisation's limit. The outcomes are by name. */
export async function reconcileOrganisation(
  organisation: Organisation,
  runOptions: RunOptions,
  isChosen: (repository: Repository) => boolean = () => true,
): Promise<Outcome[]> {
  const { repositories, config, inventory } = organisation;
  const options = { ...runOptions, inventory };
  const outcomes = new Map<string, Outcome>();
  const visit = async (some: readonly Repository[], settings: Partial<RunOptions> = {}): Promise<void> => {
    for (const outcome of await reconcileAll(some, { ...options, ...settings })) {
      outcomes.set(outcome.repository, withEarlierActions(outcome, outcomes.get(outcome.repository)));
    }
  };
  const all = toVisit(organisation);
  const chosen = all.filter(isChosen);
  await visit(chosen);

  // Under a limit that first round has opened nothing, and has closed what is no longer needed.
  if (config.openLimit !== undefined) {
    await visit(
      all.filter((repository) => !isChosen(repository)),
      { mode: 'scan', forOverview: false },
    );
    for (const repository of options.mode === 'scan' ? [] : chosen) {
      const outcome = outcomes.get(repository.fullName);
      const mayOpen = outcome && dueCount(outcome) > 0 ? freePlaces(config, [...outcomes.values()]) : 0;
      if (mayOpen > 0) await visit([repository], { mayOpen });
    }
  }
  const shown = new Map(withLimitShown(config, [...outcomes.values()]).map((outcome) => [outcome.repository, outcome]));
  return repositories.filter(isChosen).map((repository) => {
    return (
      shown.get(repository.fullName) ?? repositoryOutcome(repository, { state: 'skipped', detail: excludedDetail })
    );
  });
}

function withEarlierActions(outcome: Outcome, earlier: Outcome | undefined): Outcome {
  if (!earlier) return outcome;
  const actionOf = (id: string): Outcome['migrations'][number]['action'] =>
    earlier.migrations.find((each) => each.id === id)?.action;
  return {
    ...outcome,
    migrations: outcome.migrations.map((each) => ({ ...each, action: each.action ?? actionOf(each.id) })),
  };
}
