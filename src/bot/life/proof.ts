import type { Commit } from '../../github/commits.js';

/**
 * Our commit proves itself: its trailer names its own tree and parent, so amending, rebasing or building on it
 * breaks the proof. A login could not tell, as a token acts under its owner's name.
 */
export function proofTrailer(tree: string, base: string): string {
  return `Sdkshift-Proof: v1 tree=${tree} base=${base}`;
}

export function isOurCommit({ message, tree, parents: [base, ...others] }: Commit): boolean {
  return base !== undefined && others.length === 0 && message.split(/\r?\n/).includes(proofTrailer(tree, base));
}
