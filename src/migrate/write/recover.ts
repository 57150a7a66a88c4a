import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseLeniently } from '../../packages/json.js';
import { UserError } from '../../user-error.js';
import { JOURNAL } from './interrupted.js';
import { type Journal, removeBackups, undo } from './journal.js';

// A repository may hold a forged journal, so one can only name places inside the folder.
const inside = z
  .string()
  .refine((path) => path.split(/[/\\]/).every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase())));
const journalSchema: z.ZodType<Journal> = z.object({
  id: z.uuid(),
  pid: z.int().positive(),
  files: z.array(z.object({ path: inside, before: z.string().optional(), after: z.string() })),
  newFolders: z.array(inside),
});

/** A write takes seconds. After this long, its pid is another program's. */
const LONGEST_WRITE_MS = 60_000;

/** Makes a folder whole in which a write was killed: as it was, or migrated if every new file was in place. */
export function recoverFolder(dir: string, journalName: string): void {
  const file = join(dir, journalName);
  const stats = lstatSync(file);
  const { data: journal } = journalSchema.safeParse(parseLeniently(stats.isFile() ? readFileSync(file, 'utf8') : ''));
  if (journal && Date.now() - stats.mtimeMs < LONGEST_WRITE_MS && isAnotherRun(journal.pid)) {
    throw new UserError('Another sdkshift is writing to this folder. Wait until it has ended.');
  }
  // One that was cut short was still being written, so nothing else had been.
  if (!journal) rmSync(file);
  else if (journalName === JOURNAL) undo(dir, journal);
  else removeBackups(dir, journal);
}

function isAnotherRun(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
