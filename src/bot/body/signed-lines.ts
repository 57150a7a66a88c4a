import { diffArrays } from 'diff';
import { lengthOf, signatureOf } from './signature.js';

/** A line of a body that is ours, but for the `length` characters at `at` that someone typed into it. */
export interface Claim {
  readonly afterBlank: boolean;
  readonly typed?: { readonly at: number; readonly length: number };
}

interface Signed {
  readonly signature: string;
  readonly afterBlank: boolean;
}

/** A shorter line, such as a rule or a fence, could be anyone's, so it is ours only in its place. */
const distinctLength = 16;
/** Characters that may be hashed in the search for typed words. Past that, an edited line is theirs as a whole. */
const searchBudget = 20_000_000;

/** Finds the lines that the marker signs, by their index in `lines`. A blank line is signed with nothing. */
export function claimSignedLines(lines: readonly string[], signatures: readonly string[]): Map<number, Claim> {
  const signed = signatures.flatMap((signature, index) =>
    signature ? [{ signature, afterBlank: !signatures[index - 1] }] : [],
  );
  const found = matchWholeLines(lines, signed);
  const claims = new Map<number, Claim>();
  const taken = new Set(found.values());
  let [next, budget] = [0, searchBudget];
  lines.forEach((line, index) => {
    const whole = found.get(index);
    if (whole !== undefined) {
      claims.set(index, { afterBlank: signed[whole]?.afterBlank ?? true });
      next = whole + 1;
      return;
    }
    // Those of ours that are missing just here may be this line, with words added.
    for (let missing = next; budget > 0 && !taken.has(missing); missing++) {
      const { signature, afterBlank = true } = signed[missing] ?? {};
      if (!signature) return;
      const length = lengthOf(signature);
      if (length < distinctLength || length >= line.length) continue;
      budget -= length * (length + 200);
      const typed = typedInto(line, signature);
      if (!typed) continue;
      claims.set(index, { afterBlank, typed });
      next = missing + 1;
      return;
    }
  });
  return claims;
}

/** From the index of a line to that of its signature. */
function matchWholeLines(lines: readonly string[], signed: readonly Signed[]): Map<number, number> {
  const known = new Set(signed.map(({ signature }) => signature));
  const present = lines
    .map((line, index) => ({ index, signature: signatureOf(line) }))
    .filter(({ signature }) => known.has(signature));
  const signatures = (all: readonly { signature: string }[]): string[] => all.map(({ signature }) => signature);

  const found = new Map<number, number>();
  const outOfPlace = new Map<string, number>();
  let [ours, theirs] = [0, 0];
  for (const { value, added, removed } of diffArrays(signatures(signed), signatures(present))) {
    for (const signature of value) {
      const line = removed ? undefined : present[theirs++];
      if (added) continue;
      if (line) found.set(line.index, ours);
      else if (lengthOf(signature) >= distinctLength) outOfPlace.set(signature, ours);
      ours++;
    }
  }
  for (const { index, signature } of present) {
    const moved = outOfPlace.get(signature);
    if (moved !== undefined && !found.has(index) && outOfPlace.delete(signature)) found.set(index, moved);
  }
  return found;
}

function typedInto(line: string, signature: string): Claim['typed'] {
  const ours = lengthOf(signature);
  const length = line.length - ours;
  const places = Array.from({ length: ours + 1 }, (_, at) => at).filter(
    (at) => signatureOf(line.slice(0, at) + line.slice(at + length)) === signature,
  );
  // Several places fit when their words begin as ours go on. One that cuts no word is best.
  const at = places.find((at) => at === 0 || at === ours || /\s/.test(line.slice(at - 1, at + 1))) ?? places[0];
  return at === undefined ? undefined : { at, length };
}
