// A process of its own, because a repository's types can take any amount of time and memory.
import { runTypeJob } from '../verify/checks/types/checker.js';
import type { TypeJob } from '../verify/checks/types/job.js';
import type { RepairJob } from './repair/job.js';
import { runRepairJob } from './repair/loop.js';

process.on('message', (job: TypeJob | RepairJob) => {
  try {
    process.send?.('wanted' in job ? runRepairJob(job) : runTypeJob(job));
  } catch (error) {
    // Its message may quote the repository.
    process.send?.(`crashed (${error instanceof Error ? error.name : 'no message'})`);
  }
});
