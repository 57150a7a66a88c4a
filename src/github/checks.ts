import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreStatus } from './errors.js';
import type { Repository } from './repositories.js';

export interface Annotation {
  readonly path: string;
  readonly line: number;
  readonly level: 'notice' | 'warning' | 'failure';
  readonly title: string;
  readonly message: string;
}

export interface CheckText {
  readonly title: string;
  readonly summary: string;
}

export interface CheckOutput extends CheckText {
  readonly annotations: readonly Annotation[];
}

/** How far our check run has got. It has no `id` until it is begun. */
export interface PendingCheckRun {
  readonly id?: number;
  readonly annotated: number;
}

type RawRun = RestEndpointMethodTypes['checks']['listForRef']['response']['data']['check_runs'][number];

export const ownCheckName = 'sdkshift follow-ups';
const batchSize = 50;

/** Undefined when these credentials cannot have one: only apps can. */
async function findCheckRun({ access, rest, params }: Repository, sha: string): Promise<{ run?: RawRun } | undefined> {
  const login = await access.login();
  if (!login?.endsWith('[bot]')) return undefined;
  const response = await ignoreStatus([403], rest.checks.listForRef({ ...params, ref: sha, check_name: ownCheckName }));
  return response && { run: response.data.check_runs.find(({ app }) => `${app?.slug}[bot]` === login) };
}

/** Undefined when ours is complete on this commit, or these credentials cannot have one. */
export async function pendingCheckRun(repository: Repository, sha: string): Promise<PendingCheckRun | undefined> {
  const found = await findCheckRun(repository, sha);
  if (!found) return undefined;
  const { run } = found;
  if (!run) return { annotated: 0 };
  return run.status === 'completed' ? undefined : { id: Number(run.id), annotated: run.output.annotations_count };
}

/** Rewords our check run on this commit, if it has one that says something else. Its annotations stay. */
export async function rewordCheckRun(repository: Repository, sha: string, output: CheckText): Promise<void> {
  const { rest, params } = repository;
  const run = (await findCheckRun(repository, sha))?.run;
  if (!run || (run.output.title === output.title && run.output.summary === output.summary)) return;
  await ignoreStatus([403], rest.checks.update({ ...params, check_run_id: Number(run.id), output }));
}

/** Completes a check run as advice. GitHub appends annotations, so one that was cut short goes on where it stopped. */
export async function completeCheckRun(
  { rest, params }: Repository,
  sha: string,
  check: CheckOutput,
  pending: PendingCheckRun,
): Promise<void> {
  const { title, summary } = check;
  let { id, annotated: sent } = pending;
  do {
    const annotations = check.annotations
      .slice(sent, sent + batchSize)
      .map(({ line, level, ...texts }) => ({ ...texts, start_line: line, end_line: line, annotation_level: level }));
    sent += batchSize;
    const progress =
      sent < check.annotations.length
        ? ({ status: 'in_progress' } as const)
        : ({ status: 'completed', conclusion: 'neutral' } as const);
    const update = { ...params, ...progress, output: { title, summary, annotations } };
    if (id) await rest.checks.update({ ...update, check_run_id: id });
    else {
      // A workflow's token may lack the permission, and the pull request lists the follow-ups all the same.
      const created = await ignoreStatus([403], rest.checks.create({ ...update, name: ownCheckName, head_sha: sha }));
      if (!created) return;
      id = Number(created.data.id);
    }
  } while (sent < check.annotations.length);
}
