import { unless } from './errors.js';
import { at, type Repository } from './repositories.js';

export interface Annotation {
  readonly path: string;
  readonly line: number;
  readonly level: 'notice' | 'warning' | 'failure';
  readonly title: string;
  readonly message: string;
}

export interface Check {
  readonly title: string;
  readonly summary: string;
  readonly annotations: readonly Annotation[];
}

export interface CheckRun {
  readonly id: number;
  readonly completed: boolean;
  readonly annotated: number;
}

const name = 'sdkshift follow-ups';
const batchSize = 50;

/** Our check run on a commit. `forbidden` when these credentials cannot have one: only apps can. */
export async function findCheckRun(repository: Repository, sha: string): Promise<CheckRun | 'forbidden' | undefined> {
  const login = await repository.access.login();
  if (!login?.endsWith('[bot]')) return 'forbidden';
  const { checks } = repository.access.octokit.rest;
  const response = await unless([403], checks.listForRef({ ...at(repository), ref: sha, check_name: name }));
  if (!response) return 'forbidden';
  const run = response.data.check_runs.find(({ app }) => `${app?.slug}[bot]` === login);
  return run && { id: Number(run.id), completed: run.status === 'completed', annotated: run.output.annotations_count };
}

/** Completes a check run as advice. GitHub appends annotations, so one that was cut short goes on where it stopped. */
export async function completeCheckRun(
  repository: Repository,
  sha: string,
  check: Check,
  begun?: CheckRun,
): Promise<void> {
  const { checks } = repository.access.octokit.rest;
  const { title, summary } = check;
  let id = begun?.id;
  let sent = begun?.annotated ?? 0;
  do {
    const annotations = check.annotations
      .slice(sent, sent + batchSize)
      .map(({ line, level, ...texts }) => ({ ...texts, start_line: line, end_line: line, annotation_level: level }));
    sent += batchSize;
    const progress =
      sent < check.annotations.length
        ? ({ status: 'in_progress' } as const)
        : ({ status: 'completed', conclusion: 'neutral' } as const);
    const update = { ...at(repository), ...progress, output: { title, summary, annotations } };
    if (id) await checks.update({ ...update, check_run_id: id });
    else {
      // A workflow's token may lack the permission, and the pull request lists the follow-ups all the same.
      const created = await unless([403], checks.create({ ...update, name, head_sha: sha }));
      if (!created) return;
      id = Number(created.data.id);
    }
  } while (sent < check.annotations.length);
}
