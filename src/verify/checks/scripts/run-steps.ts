import type { Tree } from '../../../../transforms/kit/migration.js';
import { readJsonOrYaml } from '../../../packages/json.js';
import { fileIn, SCRIPT } from '../../../packages/paths.js';
import type { WorkingCopy } from '../../working-copy/working-copy.js';
import { kindOfProgram, rewritesFiles } from './find/programs.js';
import type { Step } from './find/steps.js';
import { runOffline } from './offline.js';
import { linesOf, readOutput } from './read/output.js';
import { withTreePaths } from './read/places.js';
import type { Reading } from './read/reading.js';

/** One run of a step. */
export interface StepRun {
  readonly ok: boolean;
  /** Set when a limit ended it or kept it from starting. Completes "it …". */
  readonly stopped?: string;
  readonly lines: readonly string[];
  /** Absent for a tool whose output is not understood. Its files are paths of `tree`, where they are in it. */
  readonly reading?: Reading;
  readonly tree: Tree;
}

/** One side, ready to run in. */
export interface Bench {
  readonly copy: WorkingCopy;
  readonly tree: Tree;
  readonly changed: readonly string[];
  /** By `performance.now()`. */
  readonly deadline: number;
}

const STEP_MS = 5 * 60_000;
const OUT_OF_TIME = 'ran out of time';

/** Runs each step of one gate, whether or not the one before it passed. */
export async function runSteps(steps: readonly Step[], bench: Bench): Promise<StepRun[]> {
  const runs: StepRun[] = [];
  for (const step of steps) runs.push(await runStep(step, bench));
  undoRewrites(steps, bench);
  return runs;
}

async function runStep(step: Step, { copy, tree, deadline }: Bench): Promise<StepRun> {
  const timeoutMs = Math.min(STEP_MS, deadline - performance.now());
  if (timeoutMs <= 0) return { ok: false, stopped: OUT_OF_TIME, lines: [], tree };
  const exports = [...(step.inherited ?? []), ...step.variables].map((assignment) => `export ${assignment}; `);
  const options = { dir: step.dir, timeoutMs, env: variablesOf(step, copy, tree) };
  const { ok, output, timedOut, stopped } = await runOffline(copy, exports.join('') + step.command, options);
  const lines = linesOf(output, copy.root);
  const printed = readOutput(lines, step.command);
  const reading = printed && withTreePaths(printed, step.dir, tree);
  return withoutBuildOutput({ ok, stopped: timedOut ? OUT_OF_TIME : stopped, lines, reading, tree }, step, copy);
}

/** A linter that its owner runs on a fresh checkout may find the output of our build. That is not for it to judge. */
function withoutBuildOutput(run: StepRun, { program, dir }: Step, copy: WorkingCopy): StepRun {
  const { reading, tree } = run;
  const kind = program && kindOfProgram(program);
  if (!reading?.failures.length || (kind !== 'lint' && kind !== 'format')) return run;
  const isBuilt = (file = ''): boolean =>
    tree.read(file) === undefined && copy.read(file.startsWith('/') ? file.slice(1) : fileIn(dir, file)) !== undefined;
  const built = new Set([...new Set(reading.failures.map(({ file }) => file))].filter(isBuilt));
  const failures = reading.failures.filter(({ file }) => !built.has(file));
  return { ...run, ok: run.ok || (reading.complete && failures.length === 0), reading: { ...reading, failures } };
}

/** What a package manager tells a script. */
function variablesOf({ callers }: Step, { root }: WorkingCopy, tree: Tree): Record<string, string> {
  const script = callers.at(-1);
  if (!script) return {};
  const manifest = fileIn(script.dir, 'package.json');
  const { name = '', version = '' } = readJsonOrYaml(tree, manifest);
  return {
    INIT_CWD: fileIn(root, callers[0]?.dir ?? ''),
    npm_lifecycle_event: script.name,
    npm_package_json: fileIn(root, manifest),
    npm_package_name: String(name),
    npm_package_version: String(version),
  };
}

/** The next gate is to judge the code as it would be committed, not as `eslint --fix` or a build has left it. */
function undoRewrites(steps: readonly Step[], { copy, tree, changed }: Bench): void {
  const hasFixer = steps.some(({ programs }) => programs.some(rewritesFiles));
  for (const path of new Set([...changed, ...(hasFixer ? tree.paths.filter((each) => SCRIPT.test(each)) : [])])) {
    // Build output is locked, and tests may need it fresh.
    const text = tree.locked(path) ? undefined : tree.read(path);
    if (text !== undefined && copy.read(path) !== text) copy.write(path, text);
  }
}
