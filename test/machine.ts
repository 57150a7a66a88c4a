import { openSandbox } from '../src/sandbox/bubblewrap.js';
import { findProgram } from '../src/sandbox/find-program.js';
import { compilerFolders } from '../src/verify/working-copy/addons.js';
import { hasPostgres } from './bot/support/postgres.js';

export const hasSandbox = typeof (await openSandbox()) !== 'string';
export const hasPhp = findProgram('php') !== undefined && findProgram('composer') !== undefined;
export const hasCompiler =
  ['g++', 'make', 'python3'].every((name) => findProgram(name)) &&
  compilerFolders().some((dir) => dir.endsWith('/node'));

/** Says which tests this machine cannot run. With `REQUIRE_PROGRAMS`, as in CI, none may be skipped. */
export function announceSkips() {
  const missing = [
    hasSandbox ? [] : 'No working bubblewrap: skipping the tests of the sandbox and the wire and calls checks.',
    hasPhp ? [] : 'No PHP with Composer: skipping the tests of composer.lock and `php -l`.',
    hasCompiler ? [] : "No C++ compiler, make, Python or Node's headers: skipping the tests of native addons.",
    hasPostgres ? [] : 'No PostgreSQL: skipping the tests of the shared queue and of several workers.',
  ].flat();
  if (missing.length > 0 && process.env.REQUIRE_PROGRAMS)
    throw new Error(`REQUIRE_PROGRAMS is set.\n${missing.join('\n')}`);
  for (const line of missing) console.warn(line);
}
