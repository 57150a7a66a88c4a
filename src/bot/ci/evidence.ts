import { type JobRun, readCi } from '../../github/ci.js';
import type { CiEvidence } from '../../report/evidence.js';
import type { Task } from '../pull-request/task.js';
import { distinct, isDecided, jobKey, standingJobs } from './jobs.js';
import { provingJobs } from './proof.js';

/** What the repository's own CI says of `head`, which is the migration of `madeFrom`. It only reads. */
export async function ciEvidenceOf(task: Task, head: string, madeFrom = task.base): Promise<CiEvidence> {
  const { runs, moreToCome } = await readCi(task.repository, head);
  const jobs = standingJobs(runs);
  const red = distinct(jobs.filter(({ result }) => result === 'red'));

  const onBase: JobRun[] = [];
  // CI tests a pull request merged into the default branch, which may have moved on. We cannot tell when, so both count.
  for (const sha of red.length > 0 ? new Set([madeFrom, task.base]) : []) {
    onBase.push(...standingJobs((await readCi(task.repository, sha)).runs).filter(isDecided));
  }
  const resultOnBase = (job: JobRun): JobRun['result'] | undefined => {
    const [result, another] = new Set(onBase.filter((each) => jobKey(each) === jobKey(job)).map((each) => each.result));
    return another ? undefined : result;
  };
  const proofs = moreToCome ? [] : provingJobs(jobs, task.migration.ecosystem);
  const hasEnded = (job: JobRun): boolean =>
    jobs.some((each) => jobKey(each) === jobKey(job) && each.result !== 'unfinished');
  return {
    broken: red.filter((job) => resultOnBase(job) === 'green'),
    uncompared: red.filter((job) => resultOnBase(job) === undefined),
    proofs,
    isGreen: proofs.length > 0 && red.length === 0 && jobs.every(hasEnded),
  };
}
