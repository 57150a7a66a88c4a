import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensurePrivateFolder } from '../sandbox/scratch.js';
import { UserError } from '../user-error.js';
import type { Analysis, Job } from './analyse.js';
import { digest } from './run.js';

// jscodeshift leaves a migration half done: new code under an old manifest. Rules would take that code for old and
// edit it again. So a run leaves a note outside the project, which stops the next, and a patch with the rest.

interface Note {
  readonly dependencies: string;
  /** The digest of each file that is to change, as it was before. */
  readonly before: readonly (readonly [path: string, digest: string])[];
}

const folderFor = ({ id, root }: Job): string =>
  join(tmpdir(), `sdkshift-rest-${digest(`${process.getuid?.()} ${id} ${root}`).slice(0, 12)}`);

export function textOnDisk(root: string, path: string): string {
  return existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : '';
}

export function recordStart(analysis: Analysis): void {
  const { changes, dependencies } = analysis;
  rmSync(folderFor(analysis), { recursive: true, force: true });
  if (changes.length === 0) return;
  const note: Note = {
    dependencies: JSON.stringify(dependencies),
    before: changes.map(({ path, before = '' }) => [path, digest(before)]),
  };
  writeFileSync(join(ensurePrivateFolder(folderFor(analysis)), 'note.json'), JSON.stringify(note));
}

/** Saves what jscodeshift did not write, and returns the command that applies it. */
export function saveRest(job: Job, rest: Analysis['changes']): string | undefined {
  const dir = ensurePrivateFolder(folderFor(job));
  if (rest.length === 0) return void rmSync(dir, { recursive: true });
  writeFileSync(join(dir, 'rest.patch'), rest.map(({ patch }) => patch).join(''));
  return applyCommand(job);
}

export function refuseUnfinished(analysis: Analysis): void {
  const dir = folderFor(analysis);
  if (!existsSync(join(dir, 'note.json'))) return;
  const note: Note = JSON.parse(readFileSync(join(ensurePrivateFolder(dir), 'note.json'), 'utf8'));
  const edited = note.before.filter(([path, before]) => digest(textOnDisk(analysis.root, path)) !== before);
  const hasOldManifest =
    analysis.dependencies.length > 0 && JSON.stringify(analysis.dependencies) === note.dependencies;
  if (edited.length === 0 || (edited.length === note.before.length && !hasOldManifest)) return;
  const finish = existsSync(join(dir, 'rest.patch')) ? `Finish it with \`${applyCommand(analysis)}\`, or undo` : 'Undo';
  throw new UserError(
    `An earlier run left ${analysis.root} half migrated, and a second would edit the new code again. ${finish} its edits. If you have, delete ${dir}.`,
  );
}

function applyCommand(job: Job): string {
  return `git -C ${shellWord(job.root)} apply ${shellWord(join(folderFor(job), 'rest.patch'))}`;
}

function shellWord(path: string): string {
  return /^[\w@/.-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
