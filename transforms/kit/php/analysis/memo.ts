export interface Memo<Key, Item> {
  get(key: Key): Item[];
  has(key: Key): boolean;
}

/** Past this, a question is given up on before it overflows the stack. */
const DEPTH_LIMIT = 300;

/**
 * Remembers the answers of a function that may come back to its own question, as in `$a = $a->next()`. There it gets
 * an empty answer, so what was worked out on the way is incomplete and is forgotten once the first question is answered.
 */
export function recursiveMemo<Key, Item>(compute: (key: Key) => Item[]): Memo<Key, Item> {
  const answers = new Map<Key, Item[]>();
  const open = new Set<Key>();
  const provisional: Key[] = [];
  let incomplete = false;
  return {
    has: (key) => answers.has(key),
    get(key) {
      const known = answers.get(key);
      if (known) return known;
      if (open.has(key) || open.size > DEPTH_LIMIT) {
        incomplete = true;
        return [];
      }
      open.add(key);
      const answer = compute(key);
      open.delete(key);
      if (open.size === 0) {
        for (const stale of provisional.splice(0)) answers.delete(stale);
        incomplete = false;
      } else if (incomplete) provisional.push(key);
      answers.set(key, answer);
      return answer;
    },
  };
}
