// Runs every benchmark in bench/, or those named as arguments. Each exits with 1 when it misses its target.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

const known = readdirSync('bench').flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark named ${unknown.join(' or ')}. Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

const guard = new URL('../test/guard/preload.mjs', import.meta.url).href;
for (const name of asked.length > 0 ? asked : known) {
  console.log(`\n# ${name}`);
  const args = ['--import', guard, '--import', 'tsx', `bench/${name}.ts`];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
