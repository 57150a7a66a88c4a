import type { Aspect } from '../../kit/wire.js';
import type { View } from './client-view.js';
import type { Note } from './notes.js';
import { LIKE_A_REFUSAL, LIKE_ZOD, SDK_COMPLAINT, SDK_NOT_FOUND, SDK_REFUSAL, SURELY_ZOD } from './wording.js';

export interface Ending extends Note {
  /** Absent when no reply came. */
  readonly view?: View;
  /** The next call was made without waiting for this one, so its result depends on timing. */
  readonly late: boolean;
}

const INVALID_PARAMS = -32602;
const LONGEST_REFUSAL = 500;
const METHOD_NOT_FOUND = -32601;

/** What is compared of one call. Whatever may differ for no fault of the migration is left out. */
export function aspectsOf(ending: Ending, side: 'before' | 'after'): Aspect[] {
  const { view, late, given, sent, seesRepository } = ending;
  const shown = inWords(ending);
  const accepted = isAccepted(ending);
  const aspect = (name: string, value: unknown, more?: Partial<Aspect>): Aspect[] =>
    value === undefined ? [] : [{ name, value, ...more }];
  const inputs = [
    ...aspect('what its handler is given', given, { exact: true }),
    ...aspect('the request that its handler sends', accepted && !seesRepository ? sent : undefined, { exact: true }),
  ];
  // No caller can have relied on a call that the old code left unanswered, garbled or did not know.
  const wasUseless = view
    ? view.kind === 'rejected' || (view.kind === 'error' && view.code === METHOD_NOT_FOUND)
    : !late;
  if (side === 'before' && wasUseless) return inputs;

  const acceptance = aspect('whether its input is accepted', accepted, { shown });
  if (late) return [...acceptance, ...inputs];
  return [
    ...acceptance,
    ...inputs,
    ...aspect('how it ends', view?.kind ?? 'nothing', { shown }),
    ...aspect('the kind of its error', view?.kind === 'error' ? codeOf(view) : undefined, { shown }),
    ...aspect(
      'its result',
      view && view.kind !== 'rejected' && !seesRepository && !isReworded(view) ? view.value : undefined,
    ),
  ];
}

/** Undefined where there is no telling. A handler that fails for want of a network has accepted its input. */
function isAccepted({ view, late, given }: Ending): boolean | undefined {
  if (!view) return late || undefined;
  if (view.kind === 'rejected' || SDK_COMPLAINT.test(view.text)) return true;
  if (SDK_REFUSAL.test(view.text) || SURELY_ZOD.test(view.text)) return false;
  if (isLikeZod(view)) return view.kind === 'error' && given === undefined ? false : undefined;
  return view.kind === 'result' || given !== undefined || !LIKE_A_REFUSAL.test(view.text) || undefined;
}

/** Some handlers give a refusal as an ordinary result, but not as a long one. */
function isLikeZod({ kind, text }: View): boolean {
  return (kind === 'error' || text.length < LONGEST_REFUSAL) && LIKE_ZOD.test(text);
}

function codeOf({ code, text }: View & { kind: 'error' }): unknown {
  const isSdks = [SDK_REFUSAL, SDK_NOT_FOUND, SDK_COMPLAINT].some((words) => words.test(text));
  return isSdks && code === 'isError' ? INVALID_PARAMS : code;
}

function isReworded(view: View): boolean {
  if (SURELY_ZOD.test(view.text) || isLikeZod(view)) return true;
  if (view.kind !== 'error') return false;
  if (SDK_NOT_FOUND.test(view.text)) return codeOf(view) === INVALID_PARAMS;
  return [SDK_REFUSAL, SDK_COMPLAINT].some((words) => words.test(view.text));
}

function inWords({ view, late }: Ending): string {
  if (!view) return late ? 'passed on to its handler' : 'no answer';
  if (view.kind === 'rejected') return `a result that v1 clients reject: ${view.text}`;
  if (view.kind === 'result') return `result: ${view.text}`;
  return `${view.code === 'isError' ? 'error result' : `error ${view.code}`}: ${view.text}`;
}
