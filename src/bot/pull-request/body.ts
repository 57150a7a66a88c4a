import type { Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { tickedFingerprints } from '../../report/checklist.js';
import { evidenceOf } from '../../report/evidence.js';
import { code } from '../../report/markdown.js';
import { type BodyOptions, pullRequestBody } from '../../report/pull-request.js';
import type { Report } from '../../report/report.js';
import { verdictOf } from '../../report/verdict.js';
import { checks } from '../../verify/checks/index.js';
import { type Marker, markerText, splitAtMarker } from './marker.js';
import { occasionOf } from './occasion.js';
import type { MigrationRun } from './run-migration.js';
import { inputsDigest, optionsOf, type Task } from './task.js';

/** The marker shares the body's room. */
const maxProvidesLength = 4000;
const footerStart = '<!-- sdkshift:footer -->';
const refreshBox = '<!-- sdkshift:refresh -->';

export function lineUrl(repository: Repository, sha: string, file: string, line: number): string {
  return `${repository.url}/blob/${sha}/${file.split('/').map(encodeURIComponent).join('/')}#L${line}`;
}

export function blockersByRule(followUps: Report['followUps']): Record<string, number> {
  const blockers: Record<string, number> = {};
  for (const { rule, severity } of followUps) {
    if (severity === 'blocker') blockers[rule] = (blockers[rule] ?? 0) + 1;
  }
  return blockers;
}

export function markerOf(
  task: Task,
  kind: 'pull' | 'blocked',
  { report, result, owners, withheld }: MigrationRun,
): Marker {
  const blockers = blockersByRule(report.followUps);
  const { migration, base } = task;
  const verdict = verdictOf(report, checks).state;
  const evidence = kind === 'pull' ? evidenceOf(report) : undefined;
  return {
    kind,
    migration: migration.id,
    inputs: inputsDigest(task),
    result: result.digest,
    base,
    verdict,
    blockers,
    evidence,
    afterwards: report.migrations.some(({ afterwards }) => afterwards) || undefined,
    owners: owners.length > 0 ? owners : undefined,
    withheld: withheld.length > 0 ? withheld : undefined,
    provides: report.migrations
      .map(({ provides }) => provides)
      .find((each) => each && JSON.stringify(each).length <= maxProvidesLength),
    libraries: optionsOf(task).libraries?.filter(({ release }) => release),
  };
}

/** Our part of a pull request or blocked issue, with the ticks of the `previous` one. */
export function bodyOf(
  task: Task,
  report: Report,
  marker: Marker,
  { previous = '', branch, ...options }: Partial<BodyOptions> & { readonly previous?: string; readonly branch: string },
): string {
  const { repository } = task;
  const { base, head = base ?? 'HEAD', rechecked = head } = marker;
  const checkout = `Work in a clone of ${repository.url}, on the branch ${code(branch)}, and push to that branch. Its pull request then gives the same verdict as the command at the end.`;
  return pullRequestBody(report, checks, {
    link: (file, line, fixed) => lineUrl(repository, fixed ? head : rechecked, file, line),
    occasion: occasionOf(task, marker),
    handOff: { base, checkout: marker.kind === 'pull' ? checkout : `Work in a clone of ${repository.url}.` },
    ticked: tickedFingerprints(previous),
    ...options,
    footer: footerOf(task, marker, false),
  });
}

/** Our part with a new footer and marker, and everything else as it was. */
export function withFooter(task: Task, own: string, marker: Marker, refreshTicked = isRefreshTicked(own)): string {
  const { before } = splitAtMarker(own);
  return before.slice(0, footerIndex(before)) + footerOf(task, marker, refreshTicked);
}

function footerIndex(beforeMarker: string): number {
  const index = `\n${beforeMarker}`.lastIndexOf(`\n${footerStart}`);
  return index < 0 ? beforeMarker.length : index;
}

/** Only people with write access can edit our body, so a tick needs no check of its own. */
export function isRefreshTicked(body: string): boolean {
  return new RegExp(`^[-*] \\[[xX]\\] ${refreshBox}`, 'm').test(body);
}

function footerOf(task: Task, marker: Marker, refreshTicked: boolean): string {
  return [footerStart, '---', ...footerText(task, marker, refreshTicked), markerText(marker)].join('\n\n');
}

function footerText(
  task: Task,
  { kind, closed, frozen, snoozed, afterwards, verdict }: Marker,
  refreshTicked: boolean,
): string[] {
  if (closed === 'obsolete') return ['Closed by sdkshift: this no longer applies to the default branch.'];
  if (closed && snoozed) return [`Snoozed: sdkshift opens this again on ${snoozed}. Reopen it to go on sooner.`];
  if (closed === 'ignored') return ['Closed on request. Comment `/sdkshift recreate` to start this migration again.'];
  if (kind === 'blocked') {
    return [
      'sdkshift looks again after each push, and opens a pull request as soon as it can rewrite something. ' +
        'Comment `/sdkshift ignore` to stop that.',
    ];
  }
  const bumps = task.openPulls.filter((pull) => isBareBump(task, pull)).map(({ number }) => `#${number}`);
  const replaces = `This replaces the bare version bump in ${bumps.slice(0, 10).join(', ')}, which changes no code.`;
  const next = afterwards && verdict !== 'needs-work' ? task.migration.afterwards : undefined;
  return [
    ...(next ? [next] : []),
    ...(bumps.length > 0 ? [replaces] : []),
    frozen
      ? 'This branch is yours now: sdkshift checks each push, and writes to it only when asked. `/sdkshift rebase` brings it up to date and keeps your commits; `/sdkshift recreate` drops them.'
      : `- [${refreshTicked ? 'x' : ' '}] ${refreshBox} Regenerate this pull request from the latest default branch`,
    '<sub>A push to this branch stops our updates. Closing this declines the migration. ' +
      'Commands: `/sdkshift refresh`, `/sdkshift rebase`, `/sdkshift recreate`, `/sdkshift snooze DATE`, `/sdkshift ignore`.</sub>',
  ];
}

function isBareBump({ migration }: Task, { author, headBranch, title, fromFork }: Pull): boolean {
  const byUpdater = /^(renovate|dependabot)\[bot\]$/.test(author) || /^(renovate|dependabot)\//.test(headBranch);
  return byUpdater && !fromFork && title.split(/[\s`,]+/).includes(migration.detects.name);
}
