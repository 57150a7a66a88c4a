import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { API, FileInfo, Options } from 'jscodeshift';
import { treePath } from '../packages/paths.js';
import { printable } from '../report/plain-text.js';
import { messageOf, UserError } from '../user-error.js';
import type { Analysis, Job } from './analyse.js';
import { closingLines, followUpLine, openingLines } from './messages.js';
import { rootOf } from './root.js';
import { digest, Run } from './run.js';

type Transform = (file: FileInfo, api: API, options: Options) => Promise<string | undefined>;

/** A migration as a transform for `jscodeshift -t`. It hands out, file by file, what `sdkshift migrate` would write. */
export function transformFor(id: string): Transform {
  let current: { options: Options; seen: Set<string>; run: Run } | undefined;

  function runOf(file: FileInfo, api: API, options: Options): Run {
    // A worker serves one run, but a program can start several in band.
    if (options.runInBand && (current?.options !== options || current.seen.has(file.path))) {
      current?.run.leave();
      current = undefined;
    }
    current ??= {
      options,
      seen: new Set(),
      run: new Run(id, Boolean(options.runInBand), (analysis, visits) => say(api, closingLines(analysis, visits))),
    };
    current.seen.add(file.path);
    return current.run;
  }

  return async (file, api, options) => {
    let run: Run | undefined;
    try {
      run = runOf(file, api, options);
      const job = { id, root: rootOf(file.path, options.root), dry: Boolean(options.dry) };
      return edit(file, api, run, await run.analysisOf(job.root, () => analyseInThread(job)));
    } catch (error) {
      // One cause is one error. The other files that it stops count as skipped.
      if (run && !run.isFirst(messageOf(error))) return undefined;
      throw Object.assign(new Error(printable(messageOf(error))), { stack: '' });
    }
  };
}

function edit(file: FileInfo, api: API, run: Run, analysis: Analysis): string | undefined {
  const { root, sources, changes, followUps } = analysis;
  if (run.isFirst(`opening of ${root}`)) say(api, openingLines(analysis));

  const path = treePath(root, realpathSync(file.path));
  if (path.startsWith('../')) throw new UserError(`${path} lies outside the project, ${root}, and was left alone.`);
  const change = changes.find((candidate) => candidate.path === path);
  const source = sources.get(path) ?? { skipped: 'ignored by git, installed, vendored or not source code' };
  const { skipped } = source;
  // Through a link, jscodeshift can come upon a file that it has just written.
  if (!skipped && digest(file.source) !== source.digest && file.source !== change?.after) {
    throw new UserError(
      `${path} is not the text that sdkshift analysed, and was left alone. Undo this run, and let nothing else edit files during the next.`,
    );
  }

  run.record({ root, path, skipped });
  for (const followUp of followUps) if (followUp.file === path) api.report(printable(followUpLine(followUp)));
  return skipped ? undefined : (change?.after ?? file.source);
}

/** jscodeshift sends every module that its own thread loads through Babel, which would take minutes for TypeScript. */
async function analyseInThread(job: Job): Promise<Analysis> {
  const script = createRequire(import.meta.url).resolve('#jscodeshift-analysis');
  const [analysis] = await once(new Worker(script, { workerData: job }), 'message');
  return analysis;
}

function say(api: API, lines: readonly string[]): void {
  if (lines.length > 0) api.report(printable(['(and the whole project)', ...lines].join('\n  ')));
}
