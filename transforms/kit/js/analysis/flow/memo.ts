import { remembered } from '../../../lazily.js';
import { UNKNOWN, type Value } from './values.js';

const MAX_DEPTH = 250;
/** Working a larger circle out again for each of its members takes minutes. Its answers are kept, marked as partial. */
const MAX_CIRCLE = 2000;
/** A bound on the steps within frames, which are not remembered. Past it, all calls of a function are mixed. */
const MAX_NESTED_STEPS = 1_000_000;

/** Deeper than any question. A small integer, which V8 stores in place, unlike `Infinity`. */
const CLOSED = MAX_DEPTH + 1;
const FORGOTTEN = 0;
const NOTHING: readonly Value[] = [];

export interface Answer {
  values: readonly Value[];
  /** The depth of the highest open question that it lacks a part of. */
  waitsOn: number;
  /** It stands while this is the memo's. */
  era: number;
  /** The answers that were worked out from it. */
  readers: Answer[] | undefined;
}

const newAnswers = (): Map<object, Answer> => new Map();

/**
 * Remembers answers to questions that may depend on each other in circles. An answer reached while a question further
 * up is still open lacks that question's part, so it is kept only until that question closes.
 *
 * While facts are gathered it also notes what each answer was worked out from, so that a new fact costs only the
 * answers that it may change.
 */
export class Memo {
  /** By question first: there are few of those, and a map for each subject would take as much memory as the trees. */
  readonly #answers = new Map<string, Map<object, Answer>>();
  readonly #provisional: Answer[] = [];
  #open: Answer | undefined;
  #era = FORGOTTEN + 1;
  #depth = 0;
  #waitsOn = CLOSED;
  #nested = 0;
  /** Whether a limit has cut an answer short. */
  #wasCut = false;

  #isGathering = true;
  readonly #readersOfFacts = new Map<unknown, Answer[]>();
  readonly #outdated: Answer[] = [];

  get mayNest(): boolean {
    return this.#nested < MAX_NESTED_STEPS;
  }

  /** Runs a step that is not remembered, within the same limit on depth. */
  nest(compute: () => readonly Value[]): readonly Value[] {
    if (this.#depth >= MAX_DEPTH) return this.#cut();
    if (++this.#nested >= MAX_NESTED_STEPS) this.#cut();
    this.#depth++;
    const values = compute();
    this.#depth--;
    return values;
  }

  /** What an earlier answer says, if it still stands. */
  recall(known: Answer | undefined): readonly Value[] | undefined {
    if (known?.era !== this.#era) return undefined;
    if (known.waitsOn < this.#waitsOn) this.#waitsOn = known.waitsOn;
    if (this.#isGathering) known.readers = this.#withOpen(known.readers);
    return known.values;
  }

  /** Where the answers to a question are kept, by what it is asked about. */
  answersTo(question: string): Map<object, Answer> {
    return remembered(this.#answers, question, newAnswers);
  }

  /** Works an answer out. `keep` gets it first, so that a circle comes back to it. */
  workOut(keep: (answer: Answer) => unknown, compute: () => readonly Value[]): readonly Value[] {
    if (this.#depth >= MAX_DEPTH) return this.#cut();
    const depth = this.#depth++;
    const asker = this.#open;
    const askerWaitsOn = this.#waitsOn;
    const mark = this.#provisional.length;
    const readers = this.#isGathering ? this.#withOpen(undefined) : undefined;
    const answer: Answer = { values: NOTHING, waitsOn: depth, era: this.#era, readers };
    keep(answer);
    this.#open = answer;
    this.#waitsOn = CLOSED;
    const values = compute();
    this.#open = asker;
    this.#depth = depth;

    answer.values = values;
    answer.waitsOn = this.#waitsOn < depth ? this.#waitsOn : CLOSED;
    if (answer.waitsOn < depth) this.#provisional.push(answer);
    else if (this.#provisional.length > mark) this.#close(this.#provisional.splice(mark));
    this.#waitsOn = Math.min(askerWaitsOn, answer.waitsOn);
    return values;
  }

  /** Notes that the open question depends on the facts about something. */
  readsFactsOf(subject: unknown): void {
    const readers = this.#isGathering && this.#withOpen(this.#readersOfFacts.get(subject));
    if (readers) this.#readersOfFacts.set(subject, readers);
  }

  /** Notes a new fact about something. The answers that lack it stand until `forgetOutdated`. */
  hasNewFact(subject: unknown): void {
    for (const reader of this.#readersOfFacts.get(subject) ?? []) this.#outdated.push(reader);
    this.#readersOfFacts.delete(subject);
  }

  forgetOutdated(): void {
    for (let answer = this.#outdated.pop(); answer; answer = this.#outdated.pop()) {
      for (const reader of answer.readers ?? []) this.#outdated.push(reader);
      answer.readers = undefined;
      answer.era = FORGOTTEN;
      answer.values = NOTHING;
    }
    this.#nested = 0;
  }

  /** Gathering asks about far more than rules will. Where that met a limit, their questions start afresh. */
  endGathering(): void {
    this.forgetOutdated();
    this.#isGathering = false;
    this.#readersOfFacts.clear();
    if (!this.#wasCut) return;
    this.#answers.clear();
    this.#era++;
  }

  #withOpen(readers: Answer[] | undefined): Answer[] | undefined {
    const open = this.#open;
    if (!open) return readers;
    if (!readers) return [open];
    if (readers[readers.length - 1] !== open) readers.push(open);
    return readers;
  }

  #close(circle: readonly Answer[]): void {
    const isKept = circle.length > MAX_CIRCLE;
    for (const answer of circle) {
      if (!isKept) answer.era = FORGOTTEN;
      answer.values = isKept ? [...answer.values, ...this.#cut()] : NOTHING;
      answer.waitsOn = CLOSED;
    }
  }

  #cut(): readonly Value[] {
    this.#wasCut = true;
    return UNKNOWN;
  }
}
