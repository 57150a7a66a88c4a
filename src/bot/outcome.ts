import type { Repository } from '../github/repositories.js';
import type { Detection } from '../migrate/detect.js';
import type { Report } from '../report/report.js';

/** Most in need of attention first. A repository is in the first state that any of its migrations is in. */
export const states = [
  'failed',
  'blocked',
  'needs-work',
  'review',
  'ready',
  'waiting',
  'upstream',
  'refused',
  'unsupported',
  'merged',
  'skipped',
  'current',
  'available',
] as const;
export type State = (typeof states)[number];

export const hasOpenPull = ({ state }: MigrationOutcome): boolean => ['ready', 'review', 'needs-work'].includes(state);

/** A package through which an old SDK still arrives. */
export interface Wait {
  readonly name: string;
  /** Its repository, if it is one of the organisation's. */
  readonly repository?: string;
  /** What has to happen: its default branch is migrated, a release of that is published, or a person raises it. */
  readonly until: 'migrated' | 'released' | 'raised';
  /** Why sdkshift cannot take it further, as a clause. It names no repository. */
  readonly detail?: string;
}

export interface MigrationOutcome {
  readonly id: string;
  readonly state: State;
  /** What this run wrote, or in a dry run would write. `update` is the description alone. */
  readonly action?: 'open' | 'refresh' | 'update' | 'freeze' | 'close' | 'blocked';
  /** Plain text, in which backticks mark code. */
  readonly detail?: string;
  /** Of the pull request or issue. */
  readonly number?: number;
  readonly url?: string;
  /** Counts by rule. */
  readonly blockers?: Readonly<Record<string, number>>;
  /** Of a draft, which GitHub does not bring to their notice: those whom CODEOWNERS names. */
  readonly owners?: readonly string[];
  /** When the pull request or issue was opened, and merged. */
  readonly openedAt?: string;
  readonly mergedAt?: string;
  /** It failed or was skipped, and its pull request is open all the same. */
  readonly stillOpen?: boolean;
  readonly snoozedUntil?: string;
  readonly waitsFor?: readonly Wait[];
  /** Only in a dry run. */
  readonly report?: Report;
}

/** Where one repository stands. `run --json` prints these; the table and the dashboard are views of them. */
export interface Outcome {
  readonly repository: string;
  readonly url: string;
  readonly visibility: Repository['visibility'];
  readonly state: State;
  /** Why it was skipped or failed as a whole. Plain text, in which backticks mark code. */
  readonly detail?: string;
  readonly outdated: Detection['outdated'];
  readonly migrations: readonly MigrationOutcome[];
  /** The protocol revisions that its servers speak. Only in an overview. */
  readonly protocols?: readonly string[];
  /** Those whom CODEOWNERS names. Only in an overview. */
  readonly owners?: readonly string[];
  /** The day from its config. */
  readonly deadline?: string;
}

export function repositoryOutcome(
  { fullName, url, visibility }: Repository,
  { state = 'current', detail, outdated = [], migrations = [], protocols, owners, deadline }: Partial<Outcome>,
): Outcome {
  // One merged migration does not make up for another that is switched off.
  const possible = states.filter((each) => each !== 'merged' || outdated.every(({ optIn }) => optIn));
  const worst = possible.find((each) => each === state || migrations.some((migration) => migration.state === each));
  const found = { detail, outdated, migrations, protocols, owners, deadline };
  return { repository: fullName, url, visibility, state: worst ?? state, ...found };
}

/** What a scan shows, with the failure of the last attempt, of which GitHub holds no record. */
export function withFailure(seen: Outcome, failure: Outcome | undefined): Outcome {
  if (!failure || seen.state === 'skipped') return seen;
  const migrations = seen.migrations.map((each): MigrationOutcome => {
    const failed = failure.migrations.find(({ id, state }) => id === each.id && state === 'failed');
    return failed
      ? { ...each, state: 'failed', detail: failed.detail, stillOpen: hasOpenPull(each) || each.stillOpen }
      : each;
  });
  return { ...seen, state: 'failed', detail: failure.detail, migrations };
}
