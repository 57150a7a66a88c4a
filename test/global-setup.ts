import { execFileSync } from 'node:child_process';
import { announceSkips } from './machine.js';

/** Builds `dist` once for the tests that run the binary, and tells the loopback guard which registry npm uses. */
export default function setup(): void {
  announceSkips();
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
  process.env.LOOPBACK_GUARD_REGISTRY = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
}
