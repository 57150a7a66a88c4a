import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reportFailure } from '../../src/commands/failure.js';
import { resolveFolder } from '../../src/commands/folder.js';
import { stdoutColors } from '../../src/commands/output.js';
import { startProgress } from '../../src/commands/progress.js';
import { listFiles } from '../../src/migrate/tree/list-files.js';
import { UsageError } from '../../src/user-error.js';
import { readFolder, startLocalGitHub } from '../../test/github/index.js';
import { withApp } from './app.js';
import { repositoryView } from './view.js';

const OWNER = 'demo';
const SAMPLES = ['unit-converter', 'log-tail', 'status-page'];

async function demo(args: readonly string[]): Promise<void> {
  if (args.length > 1 || args[0]?.startsWith('-')) throw new UsageError('Usage: npm run demo, or npm run demo -- DIR');
  // npm runs scripts at the root of the package, wherever it was started.
  const own = args.map((dir) => resolveFolder(resolve(process.env.INIT_CWD ?? '.', dir)));
  const dirs =
    own.length > 0 ? own : SAMPLES.map((name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url)));
  const folders = new Map(
    dirs.map((dir) => [
      `${OWNER}/${basename(dir).replace(/[^\w-]/g, '-')}`,
      readFolder(dir, [...listFiles(dir).paths]),
    ]),
  );

  const colors = stdoutColors();
  const github = await startLocalGitHub({ repos: {} });
  const progress = startProgress();
  try {
    await withApp(github, async (app) => {
      console.log(`A local GitHub is at ${github.url}, and \`sdkshift serve\` at ${app.origin}.`);
      for (const [name, files] of folders) github.addRepo(name, { files });
      const status = await github.deliver(app.origin, github.webhooks.installation(OWNER));
      console.log(
        `Installed the app on ${[...folders.keys()].join(', ')}. It answered the signed webhook with ${status}.`,
      );

      for (const name of folders.keys()) {
        progress.update(`Waiting for ${name}: clone, migrate, install, verify`);
        const outcome = await app.outcomeOf(name);
        progress.stop();
        console.log(`\n${repositoryView(github, name, outcome, colors)}`);
        if (outcome.state === 'failed') process.exitCode = 1;
      }
    });
  } finally {
    progress.stop();
    await github.stop();
  }
  const next =
    own.length > 0
      ? 'Your folder is unchanged. `sdkshift migrate` makes these changes in place.'
      : 'Try your own code: npm run demo -- DIR';
  console.log(`\n${colors.dim(next)}`);
}

await demo(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = reportFailure(error);
});
