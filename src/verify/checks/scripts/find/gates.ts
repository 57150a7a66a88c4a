import { managerOfProject } from '../../../../packages/npm/install/managers.js';
import { fileIn, isInside } from '../../../../packages/paths.js';
import { quoted } from '../../../../sandbox/shell/shell.js';
import type { AffectedProject } from '../../../affected-projects.js';
import type { CheckContext } from '../../../check.js';
import { AGGREGATES, kindOfName, partialTestNames, soundsLikeGate, usualNames } from './names.js';
import { type Hazard, KINDS, type Kind, kindOfProgram, provesNothing } from './programs.js';
import { withoutRepeats } from './repeats.js';
import { type Step, stepsOf } from './steps.js';
import { workflowCommands } from './workflows.js';
import { type Workspace, withDependencies, workspaceOf } from './workspace.js';

/** A script or a command that must pass. */
export interface Gate {
  /** The script's name, or the command. */
  readonly name: string;
  readonly dir: string;
  /** The file that asks for it. */
  readonly file: string;
  readonly kind: Kind;
  readonly steps: readonly Step[];
}

export interface Gates {
  /** In the order in which they are to run. No step is in two of them. */
  readonly gates: readonly Gate[];
  /** Those that are not run, and that no other gate stands in for. */
  readonly refused: readonly { readonly gate: Gate; readonly hazard: Hazard }[];
}

type Context = Pick<CheckContext, 'after' | 'options'> & Pick<AffectedProject, 'project' | 'members'>;

export function findGates(context: Context): Gates {
  const workspace = workspaceOf(context.after, context.project);
  const { scripts } = context.options.verify || {};
  return scripts ? listedGates(scripts, context, workspace) : usualGates(context, workspace);
}

function listedGates(list: readonly string[], context: Context, workspace: Workspace): Gates {
  const all = list.flatMap((entry) => {
    const having = packageDirs(context, workspace, 'build').filter((dir) => workspace.scriptsOf(dir).has(entry));
    const dirs = having.includes(workspace.dir) ? [workspace.dir] : having;
    if (dirs.length > 0) return dirs.map((dir) => scriptGate(entry, dir, workspace));
    const steps = stepsOf(entry, { dir: '', variables: [], callers: [] }, workspace).filter(
      ({ dir }) => isInside(workspace.dir, dir) || isInProject(dir, workspace),
    );
    return steps.length > 0 ? commandGate(entry, fileIn(workspace.dir, 'package.json'), steps) : [];
  });
  // Whoever lists a script that starts a server knows that it ends. Nothing is ever published.
  const hazard = 'publishes or deploys';
  const publishes = ({ steps }: Gate): boolean => steps.some(({ hazards }) => hazards.includes(hazard));
  return {
    gates: withoutRepeats(all.filter((gate) => !publishes(gate))),
    refused: all.filter(publishes).map((gate) => ({ gate, hazard })),
  };
}

function usualGates(context: Context, workspace: Workspace): Gates {
  // A member may use another's build without saying so, except under pnpm, which installs only what is declared.
  const roots = workspace.packages.filter(({ dir }) => dir === workspace.dir);
  const installed =
    managerOfProject(context.after, context.project).family === 'pnpm'
      ? withDependencies([...roots, ...context.members], workspace.packages)
      : workspace.packages;
  const canBuild = (dir = workspace.dir): boolean =>
    dir === workspace.dir || installed.some((each) => each.dir === dir);
  const relevant = (gate: Gate): Gate => {
    const isUntouched = (dir = ''): boolean => !packageDirs(context, workspace, gate.kind).includes(dir);
    const matters = (step: Step): boolean =>
      isInProject(step.dir, workspace) &&
      (gate.kind === 'build' || kindOf(step) === 'build'
        ? canBuild(workspace.packageAt(step.dir))
        : !isUntouched(workspace.packageAt(step.dir)));
    return { ...gate, steps: gate.steps.filter(matters) };
  };
  const named = (dir: string, names: readonly string[]): Gate[] =>
    names.map((name) => relevant(scriptGate(name, dir, workspace))).filter(canProve);

  // Workflows come first: of two ways to run a tool, theirs is the one that decides.
  const found = workflowGates(workspace).map(relevant).filter(canProve).filter(isSafe);
  const unsafe: Gate[] = [];
  for (const kind of KINDS) {
    for (const dir of packageDirs(context, workspace, kind)) {
      const names = [...workspace.scriptsOf(dir).keys()];
      const candidates = named(dir, usualNames(kind, names));
      const safe = candidates.filter(isSafe);
      // Other names for a build or for tests are variants of the first. Other linters are other gates.
      found.push(...(kind === 'build' || kind === 'test' ? safe.slice(0, 1) : safe));
      unsafe.push(...(safe.length === 0 ? candidates.slice(0, 1) : []));
      if (kind === 'test' && safe.length === 0) found.push(...named(dir, partialTestNames(names)).filter(runsTests));
    }
  }
  for (const dir of packageDirs(context, workspace, 'test')) {
    const names = AGGREGATES.filter((name) => workspace.scriptsOf(dir).has(name));
    found.push(...named(dir, names).filter(isSafe));
  }

  const isCovered = ({ kind, dir }: Gate): boolean =>
    found.some((gate) => gate.steps.some((step) => step.dir === dir && kindOf(step) === kind));
  return {
    gates: withoutRepeats(found.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))),
    refused: unsafe.flatMap((gate) => {
      const hazard = hazardOf(gate);
      return hazard && !isCovered(gate) ? { gate, hazard } : [];
    }),
  };
}

function workflowGates(workspace: Workspace): Gate[] {
  return workflowCommands(workspace.tree).flatMap(({ file, text, scope }) => {
    const steps = stepsOf(text, scope, workspace);
    const isGate = steps.some(
      ({ callers, programs }) => soundsLikeGate(callers[0]?.name ?? '') || programs.some(kindOfProgram),
    );
    return isGate ? commandGate(text, file, steps) : [];
  });
}

/** The root, then the members that the migration can have broken. For a build, also those that they need. */
function packageDirs({ members }: Context, { dir, packages }: Workspace, kind: Kind): string[] {
  const wanted = kind === 'build' ? withDependencies(members, packages) : members;
  return [...new Set([dir, ...wanted.map((member) => member.dir)])];
}

/** Other projects of the repository are not installed. */
function isInProject(dir: string, workspace: Workspace): boolean {
  const owner = workspace.packageAt(dir) ?? workspace.dir;
  const isOwn = !/^(?:\.\.|\/)|\$/.test(dir) && isInside(dir, workspace.dir);
  return isOwn && (owner === workspace.dir || workspace.packages.some((entry) => entry.dir === owner));
}

function scriptGate(name: string, dir: string, workspace: Workspace): Gate {
  const steps = stepsOf(`npm run ${quoted(name)}`, { dir, variables: [], callers: [] }, workspace);
  return { name, dir, file: fileIn(dir, 'package.json'), kind: kindOfName(name) ?? kindOfTools(steps), steps };
}

/** A command that calls one script goes by that script's name. */
function commandGate(command: string, file: string, steps: readonly Step[]): Gate {
  const script = steps[0]?.callers[0];
  const kind = kindOfName(script?.name ?? '') ?? kindOfTools(steps);
  const isOneScript = steps.every(({ callers: [first] }) => first?.name === script?.name && first?.dir === script?.dir);
  if (script && isOneScript) return { ...script, file: fileIn(script.dir, 'package.json'), kind, steps };
  return { name: command, dir: script ? '' : (steps[0]?.dir ?? ''), file, kind, steps };
}

/** A script that does several things runs with the last of them, and one that does who knows what runs last. */
function kindOfTools(steps: readonly Step[]): Kind {
  const kinds = steps.filter(canTell).map((step) => kindOf(step) ?? 'test');
  return KINDS.findLast((kind) => kinds.includes(kind)) ?? 'test';
}

/** What a step is for, where its tool or its script's name tells: `test: tsc && vitest` has a build and tests. */
function kindOf({ program, callers }: Step): Kind | undefined {
  const byTool = program && kindOfProgram(program);
  const byName = kindOfName(callers.at(-1)?.name ?? '');
  // Whether `tsc` emits is up to its tsconfig.
  if (byTool === 'build' && (byName === 'types' || byName === 'lint')) return 'types';
  return byTool ?? byName;
}

const canTell = ({ programs }: Step): boolean => !programs.every(provesNothing);
const canProve = ({ steps }: Gate): boolean => steps.some(canTell);
const hazardOf = ({ steps }: Gate): Hazard | undefined => steps.flatMap(({ hazards }) => hazards)[0];
const isSafe = (gate: Gate): boolean => hazardOf(gate) === undefined;
const runsTests = (gate: Gate): boolean =>
  isSafe(gate) && gate.steps.some(({ programs }) => programs.some((program) => kindOfProgram(program) === 'test'));
