import type { Outcome } from '../outcome.js';

/** The last outcome of each repository that is of interest. GitHub cannot show a failure, so the dashboard asks here. */
export interface LastOutcomes {
  /** Stores or forgets it, and says whether that changed anything. */
  replace(repositoryId: number, outcome: Outcome | undefined): Promise<boolean>;
  /** By repository id. */
  failures(): Promise<ReadonlyMap<number, Outcome>>;
}

export function memoryOutcomes(): LastOutcomes {
  const outcomes = new Map<number, Outcome>();
  return {
    async replace(id, outcome) {
      const before = outcomes.get(id);
      if (outcome) outcomes.set(id, outcome);
      else outcomes.delete(id);
      return JSON.stringify(outcome) !== JSON.stringify(before);
    },
    failures: async () => new Map([...outcomes].filter(([, { state }]) => state === 'failed')),
  };
}
