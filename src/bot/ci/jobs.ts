import type { JobRun } from '../../github/ci.js';
import { groupBy } from '../../group-by.js';

/**
 * Where each job of a commit stands, by name. Only green and red replace a result, so a re-run changes nothing until it
 * ends. Each job is given as the first run of its present result: an edit of ours can start their CI again, and a link
 * to the newest run would call for the next edit, for ever.
 */
export function standingJobs(runs: readonly JobRun[]): JobRun[] {
  return groupBy(runs, (run) => `${run.trigger} ${jobKey(run)}`)
    .map((attempts) => attempts.reduce((standing, next) => (replaces(next, standing) ? next : standing)))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

function replaces(next: JobRun, standing: JobRun): boolean {
  return next.result !== standing.result && (isDecided(next) || !isDecided(standing));
}

export function isDecided({ result }: JobRun): boolean {
  return result === 'green' || result === 'red';
}

/** The same for a job on any commit. Some services end a status's name with what started the build. */
export function jobKey({ source, name }: JobRun): string {
  return `${source} ${name.replace(/\/(?:pr|pr-head|pr-merge|push|branch)$/, '')}`;
}

/** A job that runs on a push and again on its pull request is named once. */
export function distinct(jobs: readonly JobRun[]): JobRun[] {
  return groupBy(jobs, jobKey).map(([first]) => first);
}
