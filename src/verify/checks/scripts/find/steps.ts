import { posix } from 'node:path';
import { type Call, callsOf, folderFrom, runsScripts } from './calls.js';
import {
  type Hazard,
  hazardOfName,
  hazardOfProgram,
  kindOfProgram,
  type Program,
  programOf,
  runnable,
  usesRegistry,
} from './programs.js';
import { ASSIGNMENT, type Command, commandOf, parseCommandLine } from './shell.js';
import type { Workspace } from './workspace.js';

/** Where a command line runs. */
export interface Scope {
  readonly dir: string;
  /** Assignments for the shell, such as `A='b c'`. */
  readonly variables: readonly string[];
  /** Those of a workflow's `env`. They do not make a step another one. */
  readonly inherited?: readonly string[];
  /** The scripts that led here, outermost first. */
  readonly callers: readonly Pick<Call, 'dir' | 'name'>[];
}

/** What is run and compared as one. In `a && b` each is a step, so that an old failure of `a` does not hide `b`. */
export interface Step extends Scope {
  readonly command: string;
  /** Absent where the command is more than one program, as in `a || b`. */
  readonly program?: Program;
  /** All that it runs, through scripts too. */
  readonly programs: readonly Program[];
  readonly hazards: readonly Hazard[];
}

/** Scripts that call each other many times over could otherwise be unfolded for ever. */
const MOST_COMMANDS = 2000;
const SHELL = /^(?:sh|bash|concurrently|conc|cross-env-shell|start-server-and-test|start-test)$/;

/** Unfolds a command line, and the scripts that it calls with their pre and post scripts, into steps. */
export function stepsOf(line: string, start: Scope, workspace: Workspace): Step[] {
  let unfolded = 0;

  function ofLine(text: string, outer: Scope): Step[] {
    const { commands, isChain } = parseCommandLine(text);
    let scope = outer;
    const steps: Step[] = [];
    for (const command of commands) {
      const [first, target = ''] = command.words;
      const assignments = command.written.slice(first === 'export' ? 1 : 0);
      if (first === 'cd') scope = { ...scope, dir: folderFrom(scope.dir, target) };
      else if (assignments.every((word) => ASSIGNMENT.test(word))) scope = withVariables(scope, assignments);
      else steps.push(...ofCommand(command, scope));
    }
    return isChain ? steps : [asOneStep(text, outer, steps)];
  }

  function ofCommand(command: Command, scope: Scope): Step[] {
    const program = programOf(command);
    if (usesRegistry(program)) return [];
    const calls = ++unfolded > MOST_COMMANDS ? undefined : callsOf(command, scope.dir, workspace);
    const assignments = command.written.slice(0, program.index).filter((word) => ASSIGNMENT.test(word));
    const inner = withVariables(scope, assignments);
    const called = calls?.map((call) => ofCall(call, program, inner));
    if (!called?.every((steps) => steps !== undefined)) {
      return command.words.includes('--if-present') && called ? [] : [ofProgram(command, scope)];
    }
    // What wraps the call, such as `c8`, or takes its output is part of what the command does.
    const isWrapped = command.written.some((word) => /^(?:c8|nyc)$|^[\d&]?[<>]/.test(word));
    return isWrapped ? [asOneStep(command.text, scope, called.flat())] : called.flat();
  }

  function ofCall({ dir: from, name, args }: Call, runner: Program, scope: Scope): Step[] | undefined {
    const dir = workspace.packageAt(from) ?? from;
    const scripts = workspace.scriptsOf(dir);
    if (!scripts.has(name)) {
      // `yarn tsc` runs the program where there is no such script.
      const direct = commandOf(name === 'exec' ? args : [name, ...args]);
      const program = programOf(direct);
      const isKnown = runner.name !== 'npm' && (kindOfProgram(program) || runsScripts(program));
      return isKnown ? ofCommand(direct, { ...scope, dir: from }) : undefined;
    }
    if (scope.callers.some((caller) => caller.dir === dir && caller.name === name)) return [];
    const hazards = [hazardOfName(name) ?? []].flat();
    const inner = { ...scope, dir, callers: [...scope.callers, { dir, name }] };
    return [scripts.get(`pre${name}`), [scripts.get(name), ...args].join(' '), scripts.get(`post${name}`)]
      .flatMap((text) => ofLine(text ?? '', inner))
      .map((step) => ({ ...step, hazards: [...step.hazards, ...hazards] }));
  }

  function ofProgram(written: Command, scope: Scope): Step {
    const command = runnable(written);
    const program = programOf(command);
    const hazards = [hazardOfProgram(program) ?? []].flat();
    const step = { ...scope, command: command.text, program, programs: [program], hazards };
    const inside = unfolded > MOST_COMMANDS ? [] : linesInside(command, scope.dir, workspace);
    if (inside.length === 0) return step;
    return asOneStep(command.text, scope, [step, ...inside.flatMap((text) => ofLine(text, scope))]);
  }

  return ofLine(line, start);
}

/** The command lines that a program is given to run, as arguments or in a shell script. */
function linesInside(command: Command, dir: string, { tree }: Workspace): string[] {
  const { name, args } = programOf(command);
  const files = command.words.filter((word) => word.endsWith('.sh')).map((word) => tree.read(posix.join(dir, word)));
  if (files.length > 0) return files.map((text = '') => text.replace(/^\s*#.*/gm, ''));
  if (!SHELL.test(name)) return [];
  return args
    .filter((arg) => !arg.startsWith('-'))
    .map((arg) => arg.replace(/^(?:npm|pnpm|yarn|bun):(?=\S)|^(?=[\w:-]+$)/, 'run-s '));
}

function withVariables(scope: Scope, assignments: readonly string[]): Scope {
  return { ...scope, variables: [...scope.variables, ...assignments] };
}

function asOneStep(command: string, scope: Scope, parts: readonly Step[]): Step {
  const programs = [...new Set(parts.flatMap((part) => part.programs))];
  return { ...scope, command, programs, hazards: [...new Set(parts.flatMap((part) => part.hazards))] };
}
