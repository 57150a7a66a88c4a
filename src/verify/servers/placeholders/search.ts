import { firstFew } from '../../../report/plain-text.js';
import type { ProbeResult } from '../observe.js';
import { quoted } from '../places.js';
import type { Start } from '../start-command.js';
import { type Clues, startsAskedFor, startsGuessed } from './next-start.js';

/** A start and what came of it. */
export interface Trial {
  readonly start: Start;
  readonly result: ProbeResult;
}

export interface Search {
  /** Read only once a start has failed. */
  clues(): Clues;
  /** Whether to give more than the program asks for by name. */
  readonly mayGuess: boolean;
  /** By `performance.now()`. */
  readonly deadline: number;
  ask(start: Start): Promise<ProbeResult>;
}

const MOST_RETRIES = 6;
const SHOWN = 6;

export const hasAnswered = ({ result }: Trial): boolean => 'observation' in result;

export function keyOf(start: Start): string {
  const { file, args, env, placeholders, asBuilt = false, onBun = false, addons = [], programs = [] } = start;
  const variables = Object.entries(placeholders?.env ?? {}).sort();
  return JSON.stringify([file, args, env, variables, placeholders?.args ?? [], asBuilt, onBun, addons, programs]);
}

/** Gives a program a little more with each start, until it answers or nothing is left to try. */
export async function withPlaceholders(first: Trial, search: Search): Promise<Trial> {
  const tried = new Set([keyOf(first.start)]);
  let current = first;
  while (!hasAnswered(current) && tried.size <= MOST_RETRIES && performance.now() < search.deadline) {
    const { start, result } = current;
    const next = [
      ...startsAskedFor(start, result.errors, search.clues()),
      ...(search.mayGuess ? startsGuessed(start, result.errors, search.clues()) : []),
    ].find((candidate) => !tried.has(keyOf(candidate)));
    if (!next) break;
    tried.add(keyOf(next));
    const trial = { start: next, result: await search.ask(next) };
    // Variables add up, since one message may stand for several. Arguments that change nothing would be in the way.
    const hasNewArguments = String(next.placeholders?.args ?? []) !== String(start.placeholders?.args ?? []);
    if (hasAnswered(trial) || !hasNewArguments || trial.result.errors !== result.errors) current = trial;
  }
  return current;
}

/** Says what was made up for a start, ready to follow a clause. */
export function placeholdersClause({ placeholders, programs = [] }: Start): string {
  const { env = {}, args = [] } = placeholders ?? {};
  const names = [...programs.map((name) => `the program ${quoted(name)}`), ...Object.keys(env).map(quoted)];
  const parts = [
    ...(names.length > 0 ? [`for ${firstFew(names, SHOWN, ', ', ' and ')}`] : []),
    ...(args.length > 0 ? [`as arguments (${quoted(args.join(' '))})`] : []),
  ];
  return parts.length > 0 ? `, with placeholders ${parts.join(' and ')}` : '';
}
