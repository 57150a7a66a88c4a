import { colouredDiff } from '../../src/report/diff.js';
import { type Colors, columns, counted, printable } from '../../src/report/plain-text.js';
import type { LocalGitHub, LocalRepository } from '../../test/github/index.js';
import type { Issue, Pull } from '../../test/github/state.js';
import type { LoggedOutcome } from './app.js';

const LOCKFILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(yarn|bun|composer)\.lock)$/;

/** What the app left in one repository, as read back from the local GitHub. */
export function repositoryView(
  github: LocalGitHub,
  name: string,
  outcome: LoggedOutcome,
  colors: Colors,
  briefly: boolean,
): string {
  const repo = github.repo(name);
  const details = [outcome, ...outcome.migrations].flatMap(({ detail }) => (detail ? [printable(detail)] : []));
  const items = repo.data.issues.flatMap((issue) => itemView(repo, issue, colors, briefly));
  const cloned = github.clones.includes(name) ? '' : ', and it was not cloned';
  const nothing =
    items.length + details.length === 0 ? [`Nothing here is outdated, so it gets no pull request${cloned}.`] : [];
  return [colors.bold(colors.cyan(`━━ ${name} `.padEnd(80, '━'))), ...details, ...items, ...nothing].join('\n\n');
}

function itemView(
  repo: LocalRepository,
  { number, title, body, pull }: Issue,
  colors: Colors,
  briefly: boolean,
): string[] {
  const kind = pull ? `${pull.draft ? 'Draft pull' : 'Pull'} request` : 'Issue';
  return [
    colors.bold(`${kind} #${number}: ${title}`),
    readable((briefly ? body?.split('\n')[0] : body) ?? '', colors),
    ...(pull && !briefly ? changesView(repo, pull, colors) : []),
  ];
}

function changesView(repo: LocalRepository, pull: Pull, colors: Colors): string[] {
  const [before, after] = [repo.files(pull.base.sha), repo.files(pull.head.sha)];
  const changes = Object.entries(after).flatMap(([path, text]) =>
    text === before[path] ? [] : [{ path, before: before[path], after: text }],
  );
  const lockfiles = changes.filter(({ path }) => LOCKFILE.test(path));
  const annotations = repo.data.checkRuns
    .filter(({ head_sha }) => head_sha === pull.head.sha)
    .flatMap((run) => run.annotations);
  const comments =
    pull.comments.length > 0 ? `${counted(pull.comments.length, 'review comment')} on the diff and ` : '';
  const review = `${comments}a check run with ${counted(annotations.length, 'annotation')}`;
  return [
    ...(annotations.length > 0 ? [`The app also left ${review}.`] : []),
    colouredDiff(
      changes.filter((change) => !lockfiles.includes(change)),
      colors,
    ).trimEnd(),
    ...lockfiles.map(({ path }) => colors.dim(`${printable(path)} changed too; its diff is left out.`)),
  ];
}

/** Markdown without what a browser would hide. */
function readable(markdown: string, colors: Colors): string {
  const text = printable(markdown)
    .replace(/ ?<!-- sdkshift:.*?-->|<\/?sub>/g, '')
    .replace(/\[(`[^\]]*`)\]\(http\S+?\)/g, '$1')
    .replace(/^<details><summary>(.*)<\/summary>$/gm, '### $1')
    .replace(/^<\/details>$/gm, '')
    .replace(/(?:^\|.*\|\n)+/gm, aligned)
    .replace(/\*\*(.+?)\*\*|^### (.+)/gm, (_, strong, heading) => colors.bold(strong ?? heading))
    .replace(/\n{3,}/g, '\n\n');
  return text.trim().replace(/^/gm, colors.dim('│ '));
}

function aligned(table: string): string {
  const rows = table
    .trim()
    .split('\n')
    .filter((row) => !/^[| :-]+$/.test(row));
  return `${columns(rows.map((row) => row.replace(/[`*]/g, '').slice(2, -2).split(' | '))).join('\n')}\n`;
}
