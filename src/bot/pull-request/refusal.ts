import { branchRules } from '../../github/branches.js';
import type { Issue } from '../../github/issues.js';
import { code, message } from '../../report/markdown.js';
import { editPull, ensureIssue } from '../body/edit.js';
import type { Applied } from './apply.js';
import { withFooter } from './body.js';
import { isUnassigned, updateIssueDetails } from './details.js';
import { digest, markerText, readMarker } from './marker.js';
import { runKey } from './run-migration.js';
import type { MigrationState } from './state.js';
import { inputsDigest, type Task } from './task.js';
import { issueTitleOf } from './title.js';

const advice = [
  '| The rule is about | Cure |',
  '| --- | --- |',
  '| Branch names | Set `branchPrefix` in `.github/sdkshift.yml`. |',
  '| Commit messages | Set `signOff: true` or `commitStyle` there. |',
  "| Forced updates, or anything else | Exempt this branch or sdkshift's account from the rule. |",
].join('\n');

/** A refusal holds while neither what we would push nor the rules change. */
async function refusalInputs(task: Task, { branchName }: MigrationState): Promise<string> {
  const { signOff, commitStyle } = task.config;
  return digest([inputsDigest(task), branchName, signOff, commitStyle, await branchRules(task.repository, branchName)]);
}

/** The outcome, where a rule has refused this very push before. It saves running the migration to hear that again. */
export async function standingRefusal(task: Task, seen: MigrationState): Promise<Applied | undefined> {
  const { issue } = seen;
  const { refusal, closed, inputs } = issue?.marker ?? {};
  if (!refusal || closed || inputs !== (await refusalInputs(task, seen))) return undefined;
  return refused(task, seen, refusal, issue);
}

/** Keeps the migration's one issue, which now quotes the rule. One that a person has closed stays closed. */
export async function reportRefusal(task: Task, seen: MigrationState, refusal: string): Promise<Applied> {
  const { bot, repository, migration } = task;
  const { pull, issue, branchName } = seen;
  // A ticked box would ask for the same push at every look.
  if (pull?.state === 'open') {
    await editPull(task, pull, ({ own }) => {
      const marker = readMarker(own);
      return { body: marker && withFooter(task, own, marker, false) };
    });
  }
  if (!repository.hasIssues) {
    bot.failures.set(runKey(task), detailOf(seen, refusal));
    return refused(task, seen, refusal);
  }

  const inputs = await refusalInputs(task, seen);
  const body = [
    `⛔ **The migration cannot be pushed.** GitHub refused to write the branch ${code(branchName)}:`,
    `> ${message(refusal)}`,
    advice,
    'sdkshift tries again after a push to the default branch or a change of the rules, and on `/sdkshift refresh`.',
    markerText({
      kind: 'blocked',
      migration: migration.id,
      inputs,
      verdict: 'blocked',
      refusal,
      unassigned: isUnassigned(task, issue),
    }),
  ].join('\n\n');
  const state = issue?.marker.refusal && !issue.marker.closed ? undefined : 'open';
  const ensured = await ensureIssue(task, issue, { title: issueTitleOf(task), state }, () => body);
  return refused(task, seen, refusal, await updateIssueDetails(task, ensured));
}

function detailOf({ branchName }: MigrationState, refusal: string): string {
  return `The branch \`${branchName}\` was refused. ${refusal}`;
}

function refused({ migration }: Task, seen: MigrationState, refusal: string, issue?: Issue): Applied {
  const detail = detailOf(seen, refusal);
  const outcome = { id: migration.id, state: 'failed' as const, detail, number: issue?.number, url: issue?.url };
  return { outcome, pull: seen.pull?.state === 'open' ? seen.pull : undefined };
}
