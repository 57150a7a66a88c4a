import { readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import type { PreparedMigration } from '../../migrate/options.js';
import type { Checkouts, Recheck } from '../../migrate/review/recheck.js';
import { oldCodeRule, WORKFLOW_FILE_RULE } from '../../migrate/rules.js';
import { rulesBehind } from '../../report/follow-ups.js';
import { code, fence } from '../../report/markdown.js';
import { printable } from '../../report/plain-text.js';
import type { FileChange, FollowUp, Report } from '../../report/report.js';
import { digest } from './marker.js';
import type { Task } from './task.js';

const folder = '.github/workflows/';
const maxPatchLength = 4000;
const maxPatches = 5;

export const isBesideWorkflows = (path: string): boolean => path.startsWith(folder);

/** One file in that folder makes GitHub refuse the whole commit, so each is left to a person, with its edit. */
export function withoutWorkflowFiles(
  task: Task,
  prepared: PreparedMigration,
): PreparedMigration & { withheld: string[] } {
  const { report, changes } = prepared;
  const held = changes.filter(({ path }) => isBesideWorkflows(path));
  if (held.length === 0) return { ...prepared, withheld: [] };

  const withheld = held.map(({ path }) => path);
  const migrations = report.migrations.map((migration) => ({
    ...migration,
    changedFiles: migration.changedFiles.filter((path) => !withheld.includes(path)),
    notes: [...held.slice(0, maxPatches).flatMap(patchNote), ...migration.notes],
  }));
  return {
    report: withBlockers(task, { ...report, migrations }, blockersFor(task, withheld)),
    changes: changes.filter((change) => !held.includes(change)),
    withheld,
  };
}

/** A withheld file's blocker stays open until a person has changed that file. */
export async function withWorkflowBlockers(
  task: Task,
  recheck: Recheck,
  withheld: readonly string[],
  { baseDir, headDir }: Checkouts,
): Promise<Recheck> {
  const untouched: string[] = [];
  for (const path of withheld)
    if ((await textAt(baseDir, path)) === (await textAt(headDir, path))) untouched.push(path);
  const blockers = blockersFor(task, untouched);
  const mended = blockersFor(
    task,
    withheld.filter((path) => !untouched.includes(path)),
  );
  // The recheck finds those files unmigrated too, and does not know why.
  const isNews = ({ file, rule }: FollowUp): boolean =>
    !untouched.includes(file) || rule !== oldCodeRule(task.migration).id;
  const { report, open, fixed } = recheck;
  return {
    ...recheck,
    report: withBlockers(task, { ...report, followUps: [...report.followUps.filter(isNews), ...mended] }, blockers),
    open: [...blockers, ...open.filter(isNews)],
    fixed: new Set([...fixed, ...mended.map(({ fingerprint }) => fingerprint)]),
  };
}

function withBlockers({ migration }: Task, report: Report, blockers: readonly FollowUp[]): Report {
  const rules = rulesBehind(blockers, [{ ...WORKFLOW_FILE_RULE, id: `${migration.id}/${WORKFLOW_FILE_RULE.id}` }]);
  return { ...report, followUps: [...blockers, ...report.followUps], rules: [...rules, ...(report.rules ?? [])] };
}

/** Undefined for what is not a plain path inside the clone. */
async function textAt(dir: string, path: string): Promise<string | undefined> {
  const root = await realpath(dir);
  const file = await realpath(join(root, path)).catch(() => undefined);
  return file === `${root}/${path}` ? readFile(file, 'utf8').catch(() => undefined) : undefined;
}

function blockersFor({ migration, config }: Task, paths: readonly string[]): FollowUp[] {
  const rule = `${migration.id}/${WORKFLOW_FILE_RULE.id}`;
  if (config.ignoreRules.includes(rule)) return [];
  const message = `GitHub does not let sdkshift write under \`${folder}\`, so this file was left as it is. Make the edit that the description shows, or run \`sdkshift check --fix\` on this branch.`;
  return paths.map((file) => {
    return { rule, severity: 'blocker', file, line: 1, message, fingerprint: digest([rule, file]), security: false };
  });
}

function patchNote({ path, before = '', after }: FileChange): string[] {
  const lines = structuredPatch(path, path, before, after, '', '', { context: 1 }).hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => printable(line.replace(/\r$/, ''))),
  ]);
  const patch = lines.join('\n');
  // Inside a quotation, none of the repository's text starts a line, so none can pass for a tick or a marker.
  const quoted = fence(patch, 'diff').replace(/^/gm, '> ');
  return patch.length <= maxPatchLength ? [`The edit to make in ${code(path)}:\n\n${quoted}`] : [];
}
