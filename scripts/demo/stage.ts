import { stdoutColors } from '../../src/commands/output.js';
import { startProgress } from '../../src/commands/progress.js';
import { listFiles } from '../../src/migrate/tree/list-files.js';
import { type Files, type LocalGitHub, readFolder, startLocalGitHub } from '../../test/github/index.js';
import type { Webhook } from '../../test/github/webhooks.js';
import { withApp } from './app.js';
import { repositoryView } from './view.js';

export const OWNER = 'demo';

/** A local GitHub with the app running against it. */
export interface Stage {
  readonly github: LocalGitHub;
  /** Says what happens, and waits for the app to answer it. */
  happen(text: string, ...webhooks: Webhook[]): Promise<void>;
  /** Prints what the app has left in a repository. `briefly` gives the verdict alone. */
  show(name: string, briefly?: boolean): void;
}

export const filesOf = (dir: string): Files => readFolder(dir, [...listFiles(dir).paths]);

export async function withStage(settings: NodeJS.ProcessEnv, use: (stage: Stage) => Promise<void>): Promise<void> {
  const colors = stdoutColors();
  const github = await startLocalGitHub({ repos: {} });
  try {
    await withApp(github, settings, async (app) => {
      console.log(`A local GitHub is at ${github.url}, and \`sdkshift serve\` at ${app.origin}.`);
      await use({
        github,
        async happen(text, ...webhooks) {
          console.log(`\n${colors.bold(colors.yellow(`▶ ${text}`))}`);
          const progress = startProgress();
          progress.update('Waiting for the app: clone, migrate, install, verify');
          await app.tell(...webhooks).finally(() => progress.stop());
        },
        show(name, briefly = false) {
          const outcome = app.outcomeOf(`${OWNER}/${name}`);
          console.log(`\n${repositoryView(github, `${OWNER}/${name}`, outcome, colors, briefly)}`);
          if (outcome.state === 'failed') process.exitCode = 1;
        },
      });
    });
  } finally {
    await github.stop();
  }
}
