import { basename, resolve } from 'node:path';
import { reportFailure } from '../../src/commands/failure.js';
import { resolveFolder } from '../../src/commands/folder.js';
import { stdoutColors } from '../../src/commands/output.js';
import { UsageError } from '../../src/user-error.js';
import { showRollout } from './rollout.js';
import { filesOf, OWNER, withStage } from './stage.js';

async function demo(args: readonly string[]): Promise<void> {
  if (args.length > 1 || args[0]?.startsWith('-')) throw new UsageError('Usage: npm run demo, or npm run demo -- DIR');
  const [folder] = args;
  // npm runs scripts at the root of the package, wherever it was started.
  await (folder ? showFolder(resolveFolder(resolve(process.env.INIT_CWD ?? '.', folder))) : showRollout());
  const next = folder
    ? 'Your folder is unchanged. `sdkshift migrate` makes these changes in place.'
    : 'Try your own code: npm run demo -- DIR';
  console.log(`\n${stdoutColors().dim(next)}`);
}

function showFolder(dir: string): Promise<void> {
  const [name, files] = [basename(dir).replace(/[^\w-]/g, '-'), filesOf(dir)];
  return withStage({}, async ({ github, happen, show }) => {
    github.addRepo(`${OWNER}/${name}`, { files });
    await happen(`The app is installed on ${name}.`, github.webhooks.installation(OWNER));
    show(name);
  });
}

await demo(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = reportFailure(error);
});
