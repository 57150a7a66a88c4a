import type { Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { tickedFingerprints } from '../../report/checklist.js';
import { type BodyOptions, pullRequestBody } from '../../report/pull-request.js';
import type { Report } from '../../report/report.js';
import { verdictOf } from '../../report/verdict.js';
import { type Marker, markerText, splitAtMarker } from '../marker.js';
import { inputsOf, type Task } from './task.js';
import type { WorkedOut } from './work-out.js';

const footerStart = '<!-- sdkshift:footer -->';
const refreshBox = '<!-- sdkshift:refresh -->';
/** The footer is rewritten without the rest, and may grow. */
const footerRoom = 1000;
const maxAddedByOthers = 10_000;

type Subject = Pick<Task, 'repository' | 'migration' | 'openPulls'>;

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

export function markerOf(task: Task, kind: 'pull' | 'blocked', { report, result }: WorkedOut): Marker {
  const blockers = blockersByRule(report.followUps);
  const { migration, base } = task;
  const verdict = verdictOf(report).state;
  return { kind, migration: migration.id, inputs: inputsOf(task), result: result.digest, base, verdict, blockers };
}

/** The whole body of a pull request or blocked issue. Ticks and what others added are kept from `previous`. */
export function bodyOf(
  subject: Subject,
  report: Report,
  marker: Marker,
  { previous = '', ...options }: Partial<BodyOptions> & { readonly previous?: string },
): string {
  const added = splitAtMarker(previous).after.slice(0, maxAddedByOthers);
  const footer = footerOf(subject, marker) + added;
  return pullRequestBody(report, {
    link: (file, line) => lineUrl(subject.repository, marker.head ?? marker.base ?? 'HEAD', file, line),
    ticked: tickedFingerprints(previous),
    ...options,
    footer: footer + ' '.repeat(footerRoom),
  }).trimEnd();
}

/** `body` with a new footer and marker, and everything else as it was. */
export function withFooter(subject: Subject, body: string, marker: Marker): string {
  const { before, after } = splitAtMarker(body);
  const start = before.lastIndexOf(`\n${footerStart}`);
  return (start < 0 ? before : before.slice(0, start + 1)) + footerOf(subject, marker) + after;
}

/** Only people with write access can edit our body, so a tick needs no check of its own. */
export function isRefreshTicked(body: string): boolean {
  return new RegExp(`^[-*] \\[[xX]\\] ${refreshBox}`, 'm').test(body);
}

function footerOf(subject: Subject, marker: Marker): string {
  return [footerStart, '---', ...footerText(subject, marker), markerText(marker)].join('\n\n');
}

function footerText(subject: Subject, { kind, closed, frozen }: Marker): string[] {
  if (closed === 'obsolete') return ['Closed by sdkshift: this no longer applies to the default branch.'];
  if (closed === 'ignored') return ['Closed on request. Comment `/sdkshift recreate` to start this migration again.'];
  if (kind === 'blocked') {
    return [
      'sdkshift looks again after each push, and opens a pull request as soon as it can rewrite something. ' +
        'Comment `/sdkshift ignore` to stop that.',
    ];
  }
  const bumps = subject.openPulls.filter((pull) => isBareBump(subject, pull)).map(({ number }) => `#${number}`);
  return [
    ...(bumps.length > 0
      ? [`This replaces the bare version bump in ${bumps.slice(0, 10).join(', ')}, which changes no code.`]
      : []),
    frozen
      ? 'This branch is yours now: sdkshift no longer updates it. `/sdkshift recreate` starts again and drops your commits.'
      : `- [ ] ${refreshBox} Regenerate this pull request from the latest default branch`,
    '<sub>A push to this branch stops our updates. Closing this declines the migration. ' +
      'Commands: `/sdkshift refresh`, `/sdkshift recreate`, `/sdkshift ignore`.</sub>',
  ];
}

function isBareBump({ migration }: Subject, { author, headBranch, title, fromFork }: Pull): boolean {
  const byUpdater = /^(renovate|dependabot)\[bot\]$/.test(author) || /^(renovate|dependabot)\//.test(headBranch);
  return byUpdater && !fromFork && title.split(/[\s`,]+/).includes(migration.detects.name);
}
