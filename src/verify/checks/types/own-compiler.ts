import { posix } from 'node:path';
import manifest from '#package.json' with { type: 'json' };
import { groupBy } from '../../../group-by.js';
import { SCRIPT } from '../../../packages/paths.js';
import { quoted } from '../../../sandbox/shell/shell.js';
import type { InstalledProject } from '../../check.js';
import type { WorkingCopy } from '../../working-copy/working-copy.js';
import { tsc } from '../scripts/read/findings.js';
import { linesOf } from '../scripts/read/output.js';
import type { CompileError } from './job.js';

const TIMEOUT_MS = 4 * 60_000;
/** With a module missing, as one of an unbuilt workspace is, a compiler overlooks errors. */
const UNBUILT = ['TS2307', 'TS6305', 'TS7016'];

const releaseOf = (version: unknown): string | undefined => /^\d+\.\d+/.exec(String(version))?.[0];

/**
 * Those of our compiler's errors that the repository's own, where it is another release, does not report. That one is
 * the repository's code: it runs in the sandbox, and only its text is read.
 */
export async function overruled(context: InstalledProject, errors: readonly CompileError[]): Promise<CompileError[]> {
  const { options, withWorkingCopy } = context;
  const gated = errors.filter(({ gateArgs, breaks }) => gateArgs && !breaks);
  if (gated.length === 0 || (options.verify && options.verify.scripts === false)) return [];
  if (typeof (await context.sandbox()) === 'string') return [];

  return withWorkingCopy('after', async (copy) => {
    const unseen: CompileError[] = [];
    for (const group of groupBy(gated, ({ gateArgs }) => JSON.stringify(gateArgs))) {
      const [{ gateArgs = [], file }] = group;
      const compiler = otherCompilerFor(file, copy);
      if (!compiler) continue;
      context.onProgress("Asking the repository's own compiler");
      const flags = [...gateArgs, '--noEmit', '--pretty', 'false'];
      const command = ['node', `./${compiler}/bin/tsc`, ...flags].map(quoted).join(' ');
      const { ok, output } = await copy.run(command, { dir: '', timeoutMs: TIMEOUT_MS });
      const reading = tsc(linesOf(output, copy.root), command);
      if (!ok && (!reading?.complete || reading.failures.some(({ name }) => UNBUILT.includes(name)))) continue;
      // Releases differ in the line at which they report one fault. Those of a library are ours at the tsconfig.
      const isSeen = (error: CompileError): boolean =>
        reading?.failures.some(({ file: theirs = '' }) =>
          SCRIPT.test(error.file) ? posix.normalize(theirs) === error.file : theirs.includes('node_modules/'),
        ) ?? false;
      unseen.push(...group.filter((error) => !isSeen(error)));
    }
    return unseen;
  });
}

/** The folder of the TypeScript that is nearest to a file, unless it is the release that we have. */
function otherCompilerFor(file: string, { packages }: WorkingCopy): string | undefined {
  const suffix = 'node_modules/typescript';
  const [nearest] = packages
    .filter(({ path }) => path.endsWith(suffix) && file.startsWith(path.slice(0, -suffix.length)))
    .sort((a, b) => b.path.length - a.path.length);
  const isOurs = releaseOf(nearest?.manifest.version) === releaseOf(manifest.dependencies.typescript);
  return isOurs ? undefined : nearest?.dir;
}
