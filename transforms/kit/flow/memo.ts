import { UNKNOWN, type Value } from './values.js';

const MAX_DEPTH = 250;
const MAX_VALUES = 2000;

/**
 * Remembers answers to questions that may depend on each other in circles. An answer reached while a question further
 * up is still open lacks that question's part, so it is kept only until that question closes.
 */
export class Memo {
  readonly #answers = new Map<object, Map<string, { values: readonly Value[]; waitsOn: number }>>();
  #provisional: (() => void)[] = [];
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
    const values = distinct.length > MAX_VALUES ? [...distinct.slice(0, MAX_VALUES), ...UNKNOWN] : distinct;
    this.#depth = depth;

    const waitsOn = this.#waitsOn < depth ? this.#waitsOn : Number.POSITIVE_INFINITY;
    answers.set(question, { values, waitsOn });
    if (waitsOn < depth) this.#provisional.push(() => answers.delete(question));
    else for (const forget of this.#provisional.splice(mark)) forget();
    this.#waitsOn = Math.min(outer, waitsOn);
    return values;
  }

  clear(): void {
    this.#answers.clear();
    this.#provisional = [];
  }
}
