import type { Tree } from '../../../../../transforms/kit/migration.js';
import { isObject, type JsonObject, objectAt, readJsonOrYaml, valueAt } from '../../../../packages/json.js';
import { quoted } from '../../../../sandbox/shell/shell.js';
import { folderFrom } from './calls.js';
import { ASSIGNMENT, parseCommandLine } from './shell.js';
import type { Scope } from './steps.js';

export interface WorkflowCommand {
  readonly file: string;
  readonly text: string;
  readonly scope: Scope;
}

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const EXPRESSION = '${{';

/** The commands that must pass on a push or a pull request, as far as they can be known without GitHub. */
export function workflowCommands(tree: Tree): WorkflowCommand[] {
  const workflows = new Map(
    tree.paths.filter((path) => WORKFLOW.test(path)).map((path) => [path, readJsonOrYaml(tree, path)]),
  );
  const jobsOf = (file: string): JsonObject[] => Object.values(objectAt(workflows.get(file), 'jobs')).filter(isObject);
  const files = new Set([...workflows].filter(([, { on }]) => runsOnChanges(on)).map(([file]) => file));
  // The set grows by the workflows that its jobs use.
  for (const file of files) {
    for (const { uses } of jobsOf(file)) if (typeof uses === 'string') files.add(uses.replace(/^\.\//, ''));
  }
  return [...files].flatMap((file) => jobsOf(file).flatMap((job) => commandsOfJob(file, workflows.get(file), job)));
}

function runsOnChanges(on: unknown): boolean {
  const push = objectAt(on, 'push');
  const isForTags = 'tags' in push && !('branches' in push) && !('branches-ignore' in push);
  const events = isObject(on) ? Object.keys(on) : [on].flat();
  return events.some(
    (event) => event === 'pull_request' || event === 'merge_group' || (event === 'push' && !isForTags),
  );
}

function commandsOfJob(file: string, workflow: unknown, job: JsonObject): WorkflowCommand[] {
  if (!Array.isArray(job.steps) || job['continue-on-error'] === true || /^windows/.test(`${job['runs-on']}`)) return [];
  return job.steps.filter(isObject).flatMap((step) => {
    // A step that is handed a secret talks to a service, which the sandbox cannot reach.
    const hasSecret = Object.values(objectAt(step, 'env')).some((value) => /\bsecrets\./.test(`${value}`));
    if (typeof step.run !== 'string' || step['continue-on-error'] === true || hasSecret) return [];
    const defaults = [job, workflow].map((level) => valueAt(level, 'defaults', 'run', 'working-directory'));
    const dir = [step['working-directory'], ...defaults].find((value) => typeof value === 'string') ?? '.';
    if (dir.includes(EXPRESSION)) return [];
    const inherited = [workflow, job, step]
      .flatMap((level) => Object.entries(objectAt(level, 'env')))
      .filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && !`${value}`.includes(EXPRESSION))
      .map(([name, value]) => `${name}=${quoted(`${value}`)}`);
    return commandsOfScript(file, step.run, { dir: folderFrom('', dir), inherited, variables: [], callers: [] });
  });
}

/** A step stops at its first failure, so each of its lines must pass. One with `||`, a pipe or a condition need not. */
function commandsOfScript(file: string, script: string, start: Scope): WorkflowCommand[] {
  const found: WorkflowCommand[] = [];
  let scope = start;
  for (const line of script.replace(/\\\r?\n/g, ' ').split('\n')) {
    const { commands, isChain } = parseCommandLine(line.replace(/(?:^|\s)#.*/, ''));
    for (const { text, words, written } of isChain ? commands : []) {
      const [first, target = ''] = words;
      if (first === 'cd') scope = { ...scope, dir: folderFrom(scope.dir, target) };
      else if (text.includes('$')) continue;
      else if (first !== 'export') found.push({ file, text, scope });
      else scope = { ...scope, variables: [...scope.variables, ...written.filter((word) => ASSIGNMENT.test(word))] };
    }
  }
  return found;
}
