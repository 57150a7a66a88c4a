import { posix } from 'node:path';
import picomatch from 'picomatch';
import { MANAGER, type Program, programOf } from './programs.js';
import type { Command } from './shell.js';
import type { Workspace } from './workspace.js';

/** A request to run a script of a manifest, or else a program of that name. */
export interface Call {
  readonly dir: string;
  readonly name: string;
  /** As they are written. */
  readonly args: readonly string[];
}

interface Invocation {
  readonly dir: string;
  readonly filters: readonly string[];
  readonly inEveryMember: boolean;
  /** The words that are no options of the runner. */
  readonly rest: readonly string[];
}

const DIR_OPTION = /^(?:--prefix|--dir|-C|--cwd)$/;
const FILTER_OPTION = /^(?:--workspace|--filter|-F|--scope)$/;
const EVERY_MEMBER = /^(?:--workspaces|-ws|--ws|-r|--recursive|workspaces|foreach)$/;
const SEQUENCER = /^(?:npm-run-all2?|run-s|run-p)$/;
const TASK_RUNNER = /^(?:turbo|lerna)$/;

export function runsScripts({ name }: Program): boolean {
  return SEQUENCER.test(name) || TASK_RUNNER.test(name);
}

/** The scripts that a command does nothing but run, in order. Undefined for any other command. */
export function callsOf(command: Command, dir: string, workspace: Workspace): Call[] | undefined {
  const program = programOf(command);
  const { name, args } = program;
  if (SEQUENCER.test(name)) return matchingScripts(args, dir, workspace);
  const isNodeRun = name === 'node' && args[0] === '--run';
  // `bun test` and `bun build` are Bun's own, whatever the scripts are called.
  const isManager = MANAGER.test(name) && !(name === 'bun' && /^(?:test|build)$/.test(args[0] ?? ''));
  if (!isManager && !isNodeRun && !TASK_RUNNER.test(name)) return undefined;

  const invocation = invocationOf(program, command, dir);
  const [first = '', ...rest] = invocation.rest;
  const members = membersOf(invocation, TASK_RUNNER.test(name), workspace);
  if (!members) return [{ dir: invocation.dir, name: name === 'npm' && first === 't' ? 'test' : first, args: rest }];
  const names = TASK_RUNNER.test(name) ? invocation.rest : [first];
  const calls = names.flatMap((script) =>
    members
      .filter((member) => workspace.scriptsOf(member).has(script))
      .map((member) => ({ dir: member, name: script, args: TASK_RUNNER.test(name) ? [] : rest })),
  );
  return calls.length > 0 || args.includes('--if-present') ? calls : undefined;
}

function invocationOf({ name, index }: Program, { words, written }: Command, from: string): Invocation {
  // npm takes its options anywhere before `--`. The others hand all that follows the script's name to the script.
  const takesLateOptions = name === 'npm' || TASK_RUNNER.test(name);
  const filters: string[] = [];
  const rest: string[] = [];
  let [dir, inEveryMember, ownsOptions] = [from, false, true];
  for (let at = index + 1; at < words.length; at++) {
    const word = words[at] ?? '';
    const [option = '', inline] = word.split(/=(.*)/s);
    const value = (): string => inline ?? words[++at] ?? '';
    const isFilter = FILTER_OPTION.test(option) || (name === 'npm' && option === '-w') || word === 'workspace';
    if (word === '--') ownsOptions = false;
    else if (!ownsOptions) rest.push(written[at] ?? '');
    else if (DIR_OPTION.test(option)) dir = folderFrom(dir, value());
    else if (isFilter) filters.push(value());
    else if (EVERY_MEMBER.test(word)) inEveryMember = true;
    else if (!word.startsWith('-') && !/^run(?:-script)?$/.test(word)) {
      rest.push(rest.length === 0 ? word : (written[at] ?? ''));
      ownsOptions = takesLateOptions;
    }
  }
  return { dir, filters, inEveryMember, rest };
}

/** The folders of the members that it is for; undefined when it is for the package where it runs. */
function membersOf(invocation: Invocation, isTaskRunner: boolean, workspace: Workspace): string[] | undefined {
  const { filters, inEveryMember, dir: from } = invocation;
  if (filters.length === 0 && !inEveryMember && !isTaskRunner) return undefined;
  const globs = filters.map((filter) => filter.replace(/\^?\.\.\.\^?|^\{(?=\.)|(?<=^\{\..*)\}$/g, ''));
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !glob.startsWith('!'));
  return workspace.packages
    .filter(({ dir, name = '' }) => {
      const matches = (glob: string): boolean =>
        glob !== '' &&
        (picomatch.isMatch(name, glob, { bash: true }) ||
          name.endsWith(`/${glob}`) ||
          picomatch.isMatch(dir, folderFrom(from, glob) || '.'));
      return dir !== workspace.dir && (included.length === 0 || included.some(matches)) && !excluded.some(matches);
    })
    .map(({ dir }) => dir);
}

/** The scripts that patterns such as `lint:*` stand for. */
function matchingScripts(args: readonly string[], dir: string, workspace: Workspace): Call[] {
  const names = [...workspace.scriptsOf(workspace.packageAt(dir) ?? dir).keys()];
  const asPath = (name: string): string => name.replaceAll(':', '/');
  return args
    .filter((arg) => /^[^-\s]/.test(arg))
    .flatMap((arg) => {
      const [pattern = '', ...rest] = arg.split(' ').filter((word) => word !== '--');
      const matching = names.filter((name) => picomatch.isMatch(asPath(name), asPath(pattern)));
      return matching.map((name) => ({ dir, name, args: rest }));
    });
}

/** The tree path of the folder that `cd path` leads to. It starts with `..` or `/` where that is outside the tree. */
export function folderFrom(dir: string, path: string): string {
  return (path.startsWith('/') ? path : posix.join(dir, path)).replace(/(?<=.)\/$/, '').replace(/^\.$/, '');
}
