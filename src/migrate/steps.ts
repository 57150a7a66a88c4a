import type { Finding } from '../../transforms/kit/migration.js';
import type { InstalledProject } from '../verify/check.js';
import type { Draft } from './draft.js';

/** Work that the repository's own tools do on one project, in its working copy. The checks see the result. */
export type Step = (project: InstalledProject, draft: Draft) => Promise<StepResult>;

export interface StepResult {
  readonly draft: Draft;
  /** For the end of the report. Never repository text. */
  readonly notes?: readonly string[];
  /** What needs the old side. It waits for the checks, which install that side last. */
  afterChecks?(): Promise<Finding[]>;
}

/** In the order in which they run. Each is loaded only once a project is installed. */
export const steps: readonly Step[] = [
  async (project, draft) => (await import('./format/format.js')).format(project, draft),
  async (project, draft) => (await import('./rebuild/rebuild.js')).rebuild(project, draft),
];
