import type { Finding } from '../../transforms/kit/migration.js';
import type { InstalledProject } from '../verify/check.js';
import type { Draft } from './draft.js';

/** Work on one installed project, mostly by the repository's own tools in its working copy. The checks see the result. */
export type Step = (project: InstalledProject, draft: Draft) => Promise<StepResult>;

export interface StepResult {
  readonly draft: Draft;
  /** For the end of the report. Never repository text. */
  readonly notes?: readonly string[];
  /** Edits to sources, to be listed beside those of the rules. A rule may come more than once. */
  readonly rewrites?: readonly { readonly rule: string; readonly count: number }[];
  /** What needs the old side. It waits for the checks, which install that side last. */
  afterChecks?(): Promise<Finding[]>;
}

const inSandbox =
  (step: Step): Step =>
  async (project, draft) =>
    typeof (await project.sandbox()) === 'string' ? { draft } : step(project, draft);

/** For a step whose edits would come out otherwise with other packages around it. */
const onlyInstalledWhole =
  (step: Step): Step =>
  async (project, draft) =>
    project.inPart ? { draft } : step(project, draft);

/** In the order in which they run. Each is loaded only once a project is installed. */
export const steps: readonly Step[] = [
  onlyInstalledWhole(async (project, draft) => (await import('./repair/step.js')).repair(project, draft)),
  inSandbox(async (project, draft) => (await import('./format/format.js')).format(project, draft)),
  onlyInstalledWhole(
    inSandbox(async (project, draft) => (await import('./rebuild/rebuild.js')).rebuild(project, draft)),
  ),
];
