import { UNKNOWN, type Value } from './values.js';

const MAX_DEPTH = 250;
const MAX_VALUES = 600;
/** Of strings, numbers and bare types, a sample says as much as all of them. */
const MAX_PLAIN = 48;
/** Working a larger circle out again for each of its members takes minutes. Its answers are kept, marked as partial. */
const MAX_CIRCLE = 2000;

/**
 * Remembers answers to questions that may depend on each other in circles. An answer reached while a question further
 * up is still open lacks that question's part, so it is kept only until that question closes.
 */
export class Memo {
  readonly #answers = new Map<object, Map<string, { values: readonly Value[]; waitsOn: number }>>();
  #provisional: ((keep: boolean) => void)[] = [];
  #depth = 0;
  #waitsOn = Number.POSITIVE_INFINITY;

  ask(subject: object, question: string, compute: () => readonly Value[]): readonly Value[] {
    const answers = this.#answers.get(subject) ?? new Map<string, { values: readonly Value[]; waitsOn: number }>();
    this.#answers.set(subject, answers);
    const known = answers.get(question);
    if (known) {
      this.#waitsOn = Math.min(this.#waitsOn, known.waitsOn);
      return known.values;
    }
    if (this.#depth >= MAX_DEPTH) return UNKNOWN;

    const [depth, outer, mark] = [this.#depth++, this.#waitsOn, this.#provisional.length];
    this.#waitsOn = Number.POSITIVE_INFINITY;
    answers.set(question, { values: [], waitsOn: depth });
    const found = compute();
    const distinct = found.length > 1 ? [...new Set(found)] : found;
    const values = distinct.length > MAX_PLAIN ? thinned(distinct) : distinct;
    this.#depth = depth;

    const waitsOn = this.#waitsOn < depth ? this.#waitsOn : Number.POSITIVE_INFINITY;
    answers.set(question, { values, waitsOn });
    if (waitsOn < depth) {
      this.#provisional.push((keep) => {
        if (keep) answers.set(question, { values: [...values, ...UNKNOWN], waitsOn: Number.POSITIVE_INFINITY });
        else answers.delete(question);
      });
    } else {
      const circle = this.#provisional.splice(mark);
      for (const settle of circle) settle(circle.length > MAX_CIRCLE);
    }
    this.#waitsOn = Math.min(outer, waitsOn);
    return values;
  }

  clear(): void {
    this.#answers.clear();
    this.#provisional = [];
  }
}

const isPlain = (value: Value): boolean =>
  value.kind === 'described' ||
  (value.kind === 'external' && value.library === 'global') ||
  (value.kind === 'written' && value.node.type.endsWith('Literal'));

/** A helper that is called from everywhere mixes thousands of values. A library's are kept first, and a cut is marked. */
function thinned(values: readonly Value[]): readonly Value[] {
  const plain = values.filter(isPlain);
  const others = values.filter((value) => !isPlain(value));
  if (plain.length <= MAX_PLAIN && others.length <= MAX_VALUES) return values;
  const rank = (value: Value): number => (value.kind === 'external' && value.library !== value.specifier ? 0 : 1);
  const kept = others.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_VALUES);
  return [...new Set([...kept, ...plain.slice(0, MAX_PLAIN), ...UNKNOWN])];
}
