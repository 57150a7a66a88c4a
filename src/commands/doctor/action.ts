import { columns, printable } from '../../report/plain-text.js';
import { loadEnvironment } from '../environment.js';
import { print, printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import type { DoctorFlags } from './command.js';
import { type Diagnosis, diagnose } from './diagnosis.js';
import { checkGitHub } from './github.js';
import { checkComposer, checkDatabase, checkGit, checkNpm, checkSandbox } from './machine.js';

export async function doctor(flags: DoctorFlags): Promise<void> {
  const env = loadEnvironment(flags.env);
  const progress = startProgress();
  progress.update('Checking');
  const groups = await Promise.all([
    diagnose('credentials', () => checkGitHub(env)),
    diagnose('database', () => checkDatabase(env)),
    diagnose('git', checkGit),
    diagnose('npm', checkNpm),
    diagnose('composer', checkComposer),
    diagnose('sandbox', checkSandbox),
  ]);
  progress.stop();

  const checks = groups.flat();
  if (flags.json) printJson({ checks });
  else print(`${table(checks)}\n`);
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
}

function table(checks: readonly Diagnosis[]): string {
  const { green, yellow, red } = stdoutColors();
  const colors: Record<string, typeof red> = { ok: green, warning: yellow };
  const paint = (status: string): string => (colors[status] ?? red)(status);
  const rows = checks.map(({ status, name, detail }) => [status, name, printable(detail).replace(/\s+/g, ' ')]);
  return columns(rows)
    .map((line) => line.replace(/^\w+/, paint))
    .join('\n');
}
