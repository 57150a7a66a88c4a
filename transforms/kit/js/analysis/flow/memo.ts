import { UNKNOWN, type Value } from './values.js';

const MAX_DEPTH = 250;
/** Working a larger circle out again for each of its members takes minutes. Its answers are kept, marked as partial. */
const MAX_CIRCLE = 2000;

interface Answer {
  readonly values: readonly Value[];
  readonly waitsOn: number;
}

/**
 * Remembers answers to questions that may depend on each other in circles. An answer reached while a question further
 * up is still open lacks that question's part, so it is kept only until that question closes.
 */
export class Memo {
  /** By question first: there are few of those, and a map for each subject would take as much memory as the trees. */
  readonly #answers = new Map<string, Map<object, Answer>>();
  #provisional: ((keep: boolean) => void)[] = [];
  #depth = 0;
  #waitsOn = Number.POSITIVE_INFINITY;

  #nested = 0;

  /** How many steps `nest` has run since the answers were last cleared. */
  get nested(): number {
    return this.#nested;
  }

  /** Runs a step that is not remembered, within the same limit on depth. */
  nest(compute: () => readonly Value[]): readonly Value[] {
    if (this.#depth >= MAX_DEPTH) return UNKNOWN;
    this.#nested++;
    this.#depth++;
    const values = compute();
    this.#depth--;
    return values;
  }

  ask(subject: object, question: string, compute: () => readonly Value[]): readonly Value[] {
    let answers = this.#answers.get(question);
    if (!answers) {
      answers = new Map();
      this.#answers.set(question, answers);
    }
    const known = answers.get(subject);
    if (known) {
      this.#waitsOn = Math.min(this.#waitsOn, known.waitsOn);
      return known.values;
    }
    if (this.#depth >= MAX_DEPTH) return UNKNOWN;

    const [depth, outer, mark] = [this.#depth++, this.#waitsOn, this.#provisional.length];
    this.#waitsOn = Number.POSITIVE_INFINITY;
    answers.set(subject, { values: [], waitsOn: depth });
    const values = compute();
    this.#depth = depth;

    const waitsOn = this.#waitsOn < depth ? this.#waitsOn : Number.POSITIVE_INFINITY;
    answers.set(subject, { values, waitsOn });
    if (waitsOn < depth) {
      this.#provisional.push((keep) => {
        if (keep) answers.set(subject, { values: [...values, ...UNKNOWN], waitsOn: Number.POSITIVE_INFINITY });
        else answers.delete(subject);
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
    this.#nested = 0;
  }
}
