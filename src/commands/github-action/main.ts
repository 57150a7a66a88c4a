// The entry point of action.yml: `sdkshift run`, with a runner's inputs, log, job summary and outputs.
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { dashboardBody, mayBeNamed } from '../../bot/organisation/dashboard/markdown.js';
import { hasOpenPull, type Outcome } from '../../bot/outcome.js';
import { silentLog } from '../../bot/visit.js';
import { counted } from '../../report/plain-text.js';
import { reportFailure } from '../failure.js';
import { printResult } from '../run/action.js';
import type { RunFlags } from '../run/command.js';
import { withSession } from '../run/session.js';
import { runTarget } from '../run/target.js';
import { readInputs } from './inputs.js';

const { env } = process;

/** Who can read the log and the summary: all who can read the workflow's repository. In doubt, everyone. */
function audienceOf({ repo }: RunFlags): Outcome['visibility'] {
  if (repo?.toLowerCase() === env.GITHUB_REPOSITORY?.toLowerCase() && repo) return 'private';
  const event = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) : {};
  const visibility = event.repository?.visibility;
  return visibility === 'private' || visibility === 'internal' ? visibility : 'public';
}

function append(file: string | undefined, text: string): void {
  if (file) appendFileSync(file, `${text}\n`);
}

async function main(): Promise<void> {
  const flags = readInputs(env);
  const audience = audienceOf(flags);
  // A warning may name any repository.
  const result = await withSession((session) =>
    runTarget(flags, audience === 'private' ? session : { ...session, log: silentLog }),
  );

  const named = result.outcomes.filter((outcome) => mayBeNamed(outcome, audience));
  const hidden = result.outcomes.length - named.length;
  if (hidden === 0) printResult(result, flags);
  else {
    if (named.length > 0) printResult({ outcomes: named }, flags);
    process.stdout.write(`Left out of this log: ${counted(hidden, 'private repository', 'private repositories')}.\n`);
  }

  const ending = flags.dryRun ? ['This was a dry run: nothing was written.'] : [];
  append(env.GITHUB_STEP_SUMMARY, `## sdkshift\n\n${dashboardBody(result.outcomes, audience, ending)}`);
  const open = named.flatMap(({ migrations }) => migrations).filter(hasOpenPull);
  append(env.GITHUB_OUTPUT, `pull-requests=${JSON.stringify(open.flatMap(({ url }) => url ?? []))}`);
}

// The runner obeys any line that looks like one of its commands, and we print text from repositories. It reads the two
// streams apart, so only on a single one does the order hold.
const resume = randomUUID();
process.stderr.write = process.stdout.write.bind(process.stdout);
process.stdout.write(`::stop-commands::${resume}\n`);
try {
  await main();
} catch (error) {
  process.exitCode = reportFailure(error);
}
process.stdout.write(`::${resume}::\n`);
