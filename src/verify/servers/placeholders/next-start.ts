import { packagesLackingAddons } from '../../working-copy/addons.js';
import type { Start } from '../start-command.js';
import { argumentsInComplaint, programsInComplaint, variablesInComplaint } from './from-complaint.js';
import type { Argument, Documented } from './from-documents.js';
import { type Hint, merged } from './hint.js';
import { isReserved, isSwitch, valueFor } from './values.js';

export interface Clues {
  readonly wants: Documented;
  /** The names in `verify.env`. */
  readonly configured: readonly string[];
  /** Whether `verify.command` gives the arguments. */
  readonly hasCommand: boolean;
  /** Whether the project installs with Bun or calls it, and so may be written for it. */
  readonly hasBun?: boolean;
}

const MOST_ARGUMENTS = 20;
/** What may stand on the command line, be it a document's word or a placeholder given earlier. */
const WORD = /^[\w.:/@{}-]{1,256}$/;

/** Starts that give a program what it has asked for by name, the likeliest first. */
export function startsAskedFor(start: Start, stderr: string, clues: Clues): Start[] {
  const named = namedIn(stderr, start, clues);
  const lacksFile = /ENOENT|Cannot find module/.test(stderr);
  // Nothing in the sandbox may listen on a port below 1024.
  const ports = /\blisten EACCES\b/.test(stderr)
    ? clues.wants.variables.filter(({ name }) => /(^|_)PORT$/.test(name) && isFree(name, start, clues))
    : [];
  // Before Node 22.18, code that is guarded by `import.meta.main` ends without a word.
  const wantsBun = clues.hasBun && (stderr.trim() === '' || /\bBun\b|'bun[:']|import\.meta|SyntaxError/.test(stderr));
  const addons = [...new Set([...(start.addons ?? []), ...packagesLackingAddons(stderr)])];
  return [
    ...(addons.length > 0 ? [{ ...start, addons }] : []),
    ...(wantsBun ? [{ ...start, onBun: true }] : []),
    ...ports.map(({ name }) => withVariables(start, [{ name }])),
    withVariables(
      start,
      named.filter((hint) => hint.required !== false && !isSwitch(hint)),
    ),
    ...programsInComplaint(stderr).map((name) => ({ ...start, programs: [...new Set(start.programs).add(name)] })),
    ...(lacksFile && start.built ? [{ ...start, asBuilt: true }] : []),
  ];
}

/** Starts for a program that has not said what it lacks, or still fails with that. The least invasive is first. */
export function startsGuessed(start: Start, stderr: string, clues: Clues): Start[] {
  const { variables, commands } = clues.wants;
  const unset = variables.filter(({ name }) => isFree(name, start, clues) && !start.placeholders?.env[name]);
  const asked = argumentsInComplaint(stderr);
  const argumentLists = clues.hasCommand ? [] : commands.map(withoutSwitches);
  // A flag that the program asks for adds to those that it has, since parsers name one at a time.
  const given = start.placeholders?.args ?? [];
  const had = asked.some((each) => typeof each === 'string' && given.includes(each)) ? [] : given;
  const answered = clues.hasCommand || asked.length === 0 ? [] : [withArguments(start, [...had, ...asked])];
  return [
    withVariables(
      start,
      unset.filter(({ required }) => required),
    ),
    ...answered,
    ...answered.map(withJoinedFlags),
    withVariables(
      start,
      unset.filter((hint) => hint.required === undefined && !isSwitch(hint)),
    ),
    // A usage text names the switches too, which is no demand for them.
    withVariables(
      start,
      namedIn(stderr, start, clues).filter((hint) => hint.required || !isSwitch(hint)),
    ),
    ...argumentLists.map((list) => withArguments(start, list)),
  ];
}

function namedIn(stderr: string, start: Start, clues: Clues): Hint[] {
  const { variables } = clues.wants;
  const named = variablesInComplaint(stderr, variables).filter(({ name }) => isFree(name, start, clues));
  return merged([...named, ...variables.filter(({ name }) => named.some((hint) => hint.name === name))]);
}

function isFree(name: string, { env }: Start, { configured }: Clues): boolean {
  return !isReserved(name) && !configured.includes(name) && !Object.hasOwn(env, name);
}

/** A documented command may show how to pick another transport or mode. */
function withoutSwitches(list: readonly Argument[]): Argument[] {
  return list.filter((argument) => {
    const name = typeof argument === 'string' ? argument : argument.name;
    return name.endsWith('stdio') || !/^[\w-]+$/.test(name) || !isSwitch({ name });
  });
}

function withVariables(start: Start, hints: readonly Hint[]): Start {
  const { env = {}, args = [] } = start.placeholders ?? {};
  const added = hints.map((hint) => [hint.name, valueFor(hint)]);
  return { ...start, placeholders: { args, env: { ...env, ...Object.fromEntries(added) } } };
}

function withArguments(start: Start, list: readonly Argument[]): Start {
  const args = list
    .filter((each) => typeof each !== 'string' || WORD.test(each))
    .map((each) => (typeof each === 'string' ? each : valueFor(each)));
  return { ...start, placeholders: { env: start.placeholders?.env ?? {}, args: args.slice(0, MOST_ARGUMENTS) } };
}

/** A parser that is written by hand may know only `--name=value`. */
function withJoinedFlags(start: Start): Start {
  const { env = {}, args = [] } = start.placeholders ?? {};
  const joined = args.join('\n').replace(/^(--[\w-]+)\n(?!-)/gm, '$1=');
  return { ...start, placeholders: { env, args: joined.split('\n') } };
}
