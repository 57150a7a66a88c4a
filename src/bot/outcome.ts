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
  'refused',
  'unsupported',
  'merged',
  'skipped',
  'current',
  'available',
] as const;
export type State = (typeof states)[number];

export const hasOpenPull = ({ state }: MigrationOutcome): boolean => ['ready', 'review', 'needs-work'].includes(state);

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
}

export function repositoryOutcome(
  { fullName, url, visibility }: Repository,
  { state = 'current', detail, outdated = [], migrations = [], protocols }: Partial<Outcome>,
): Outcome {
  const worst = states.find((each) => each === state || migrations.some((migration) => migration.state === each));
  return { repository: fullName, url, visibility, state: worst ?? state, detail, outdated, migrations, protocols };
}
