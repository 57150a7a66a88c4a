import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readSeed, startLocalGitHub } from '../test/github/index.js';

const [seed] = process.argv.slice(2);
// npm runs scripts at the root of the package, wherever it was started.
const dir = seed && resolve(process.env.INIT_CWD ?? '.', seed);
if (!dir || !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(
    'Usage: npm run -s github:local -- SEED\nSEED is a folder. Each SEED/OWNER/REPO is served as a repository.',
  );
  process.exit(2);
}

const github = await startLocalGitHub(readSeed(dir));
console.log(JSON.stringify(github.env));
