import type { Difference, Observation } from '../../../../transforms/kit/wire.js';
import { quoted } from '../../servers/places.js';

export interface RequiredInput extends Difference {
  /** False when no input was listed before: an old SDK may list none for a refined schema, which it enforces all the same. */
  readonly certain: boolean;
}

/** The fact of an input. It is required unless a fact below it says `optional`. */
const INPUT = /^(.*?)(?:: input(?:: .*)?(?=: field )|(?=: argument )): (?:field|argument) (?!.*: )/;

/** Required inputs that callers were not told of before. Of all that a server can add, only these break a call. */
export function newlyRequiredInputs(before: Observation, after: Observation): RequiredInput[] {
  const old = [...before.facts.keys()];
  const wasListed = (key: string): boolean => old.some((other) => other === key || other.startsWith(`${key}: `));
  return [...after.facts.keys()].flatMap((key) => {
    const subject = INPUT.exec(key)?.[1];
    if (!subject || before.facts.has(key) || after.facts.has(`${key}: optional`)) return [];
    // What is required inside a new tool, field or alternative breaks no call that worked.
    const parent = key.slice(0, key.lastIndexOf(': '));
    if (!wasListed(parent === `${subject}: input` ? subject : parent)) return [];
    const message = `${quoted(subject)} now requires ${quoted(key.slice(subject.length + 2))}, which it did not list before.`;
    return { subject, message, certain: old.some((other) => INPUT.exec(other)?.[1] === subject) };
  });
}
