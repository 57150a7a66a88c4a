import type { Difference } from '../../../../transforms/kit/wire.js';
import { groupBy } from '../../../group-by.js';
import { counted } from '../../../report/plain-text.js';
import { quoted } from '../../servers/places.js';
import type { CallDifference, Reading } from './differences.js';

/** What `quoted` shows in full. */
const WHOLE = 200;
const LEAD_IN = 40;

/** One message a subject, about its most telling difference. */
export function described(differences: readonly CallDifference[]): Difference[] {
  const rank = ({ after }: CallDifference): number => after.exchange.aspects.indexOf(after.aspect);
  return groupBy(differences, ({ after }) => after.exchange.subject).map((own) => {
    const best = own.reduce((one, other) => (rank(other) < rank(one) ? other : one));
    const { subject, input, client, occasion } = best.after.exchange;
    const others = new Set(own.map(({ after }) => after.exchange.id)).size - 1;
    const more = others > 0 ? ` ${counted(others, 'other call differs', 'other calls differ')} too.` : '';
    const parts = [input && `with ${quoted(input)}`, occasion, client && `by ${client}`];
    const call = ['A call to', quoted(subject), ...parts].filter(Boolean).join(' ');
    const [old, now] = outcomesOf(best);
    return { subject, message: `${call} differs in ${best.after.aspect.name}. Before: ${old}. Now: ${now}.${more}` };
  });
}

/** Both values in full if they are short, else the first leaf that differs, from just before the difference. */
function outcomesOf({ before, after, paths: [path = ''] }: CallDifference): string[] {
  const readings = [before, after];
  const whole = ({ aspect: { shown, value } }: Reading): string =>
    shown ?? (typeof value === 'string' ? value : JSON.stringify(value));
  if (after.aspect.shown !== undefined || readings.every((reading) => whole(reading).length <= WHOLE))
    return readings.map((reading) => quoted(whole(reading) || '""'));

  const [old = '', now = ''] = readings.map(({ leaves }) => leaves.get(path));
  const start = Math.max(0, old.split('').findIndex((letter, index) => letter !== now[index]) - LEAD_IN);
  const at = path ? ` at ${quoted(path)}` : '';
  return [old, now].map((leaf) => (leaf ? quoted((start > 0 ? '…' : '') + leaf.slice(start)) : 'nothing') + at);
}
