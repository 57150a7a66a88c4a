import type { Aspect, Exchange, Transcript } from '../../../../transforms/kit/wire.js';
import { type Leaves, leavesOf } from './leaves.js';

/** An aspect of one call in one run. */
export interface Reading {
  readonly exchange: Exchange;
  readonly aspect: Aspect;
  readonly leaves: Leaves;
}

export interface CallDifference {
  readonly before: Reading;
  readonly after: Reading;
  /** Those of the leaves that differ. */
  readonly paths: readonly string[];
}

/** The readings of one run. */
export type Run = ReadonlyMap<string, Reading>;

const keyOf = (id: string, aspect: string, client = ''): string => JSON.stringify([id, aspect, client]);
const placeOf = ({ exchange, aspect }: Reading, path: string): string =>
  JSON.stringify([exchange.subject, aspect.name, path]);

export function runOf({ exchanges }: Transcript): Run {
  return new Map(
    exchanges.flatMap((exchange) =>
      exchange.aspects.map((aspect): [string, Reading] => [
        keyOf(exchange.id, aspect.name, exchange.client),
        { exchange, aspect, leaves: leavesOf(aspect) },
      ]),
    ),
  );
}

/**
 * Where the first runs of the two sides differ, but for noise. A leaf that differs between two runs of one side is noise
 * in every call of its subject: a die may well show the same face twice, but not in all calls.
 */
export function differencesOf(before: readonly Run[], after: readonly Run[]): CallDifference[] {
  const noise = new Set([...noiseIn(before), ...noiseIn(after)]);
  return [...(after[0]?.values() ?? [])].flatMap((now) => {
    const { id, client } = now.exchange;
    const old = before[0]?.get(keyOf(id, now.aspect.name, client)) ?? before[0]?.get(keyOf(id, now.aspect.name));
    const paths = old ? differingPaths(old.leaves, now.leaves).filter((path) => !noise.has(placeOf(now, path))) : [];
    return old && paths.length > 0 ? { before: old, after: now, paths } : [];
  });
}

function noiseIn([first, ...others]: readonly Run[]): string[] {
  return others.flatMap((run) =>
    [...run].flatMap(([key, reading]) =>
      differingPaths(first?.get(key)?.leaves ?? reading.leaves, reading.leaves).map((path) => placeOf(reading, path)),
    ),
  );
}

function differingPaths(one: Leaves, other: Leaves): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((path) => one.get(path) !== other.get(path));
}
