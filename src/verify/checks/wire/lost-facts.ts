import type { Difference, Observation } from '../../../../transforms/kit/wire.js';
import { firstFew } from '../../../report/plain-text.js';
import { quoted } from '../../servers/places.js';

const SHOWN = 3;

/** What callers were told before and are not told after, by subject. A fact that `again` disputes is left out. */
export function lostFacts(before: Observation, after: Observation, again: Observation = before): Difference[] {
  const changed = [...before.facts].filter(
    ([key, value]) => again.facts.get(key) === value && after.facts.get(key) !== value,
  );
  const gone = new Set(changed.map(([key]) => key).filter((key) => !after.facts.has(key)));
  const bySubject = new Map<string, string[]>();

  for (const [key, value] of changed) {
    const [subject = '', ...path] = key.split(': ');
    if (path.some((_, depth) => gone.has([subject, ...path.slice(0, depth)].join(': ')))) continue;
    const now = after.facts.get(key);
    const what = path.length > 0 ? `${quoted(path.join(': '))} ` : 'it ';
    const was = value && path.length > 0 ? ` (it was ${quoted(value)})` : '';
    const clause = now === undefined ? `${what}is gone${was}` : `${what}was ${quoted(value)} and is ${quoted(now)}`;
    bySubject.set(subject, [...(bySubject.get(subject) ?? []), clause]);
  }

  // A listing that now fails loses everything in it, for one reason.
  const error = after.errors?.find((candidate) => !before.errors?.includes(candidate));
  if (error && bySubject.size > 0) {
    const names = firstFew([...bySubject.keys()].map(quoted), SHOWN, ', ', ' and ');
    return [{ subject: '', message: `Clients no longer see ${names}: ${quoted(error)}.` }];
  }
  return [...bySubject].map(([subject, clauses]) => {
    if (gone.has(subject)) return { subject, message: `The server no longer has ${quoted(subject)}.` };
    return {
      subject,
      message: `Clients see a change in ${quoted(subject)}: ${firstFew(clauses, SHOWN, '; ', '; and ')}.`,
    };
  });
}
