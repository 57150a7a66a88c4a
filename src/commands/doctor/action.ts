import { columns, printable } from '../../report/plain-text.js';
import { loadEnvironment } from '../environment.js';
import { printJson, stdoutColors } from '../output.js';
import { startProgress } from '../progress.js';
import { attempt, type Check } from './check.js';
import type { DoctorFlags } from './command.js';
import { checkGitHub } from './github.js';
import { checkComposer, checkDatabase, checkGit, checkNpm, checkSandbox } from './machine.js';

export async function doctor(flags: DoctorFlags): Promise<void> {
  const env = loadEnvironment(flags.env);
  const progress = startProgress();
  progress.update('Checking');
  const groups = await Promise.all([
    attempt('credentials', () => checkGitHub(env)),
    attempt('database', () => checkDatabase(env)),
    attempt('git', checkGit),
    attempt('npm', checkNpm),
    attempt('composer', checkComposer),
    attempt('sandbox', checkSandbox),
  ]);
  progress.stop();

  const checks = groups.flat();
  if (flags.json) printJson({ checks });
  else process.stdout.write(`${table(checks)}\n`);
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 1;
}

function table(checks: readonly Check[]): string {
  const { green, yellow, red } = stdoutColors();
  const paint = (status: string): string => (status === 'ok' ? green : status === 'warning' ? yellow : red)(status);
  const rows = checks.map(({ status, name, detail }) => [status, name, printable(detail).replace(/\s+/g, ' ')]);
  return columns(rows)
    .map((line) => line.replace(/^\w+/, paint))
    .join('\n');
}
