import { createHash } from 'node:crypto';
import type { Commit } from '../../github/commits.js';

// Our commit proves itself: its trailer rests on its own tree, parent and message, so amending, rewording, rebasing or
// building on it no longer matches. A login could not tell, as a token acts under its owner's name.

const key = 'Sdkshift-Proof:';

/** The line is short, as commit linters allow 100 characters, and some 72. */
function proofLine(tree: string, base: string, otherLines: readonly string[]): string {
  const words = otherLines.join(' ').trim().split(/\s+/);
  return `${key} v2 ${createHash('sha256')
    .update([tree, base, ...words].join(' '))
    .digest('hex')
    .slice(0, 32)}`;
}

/** `signer` is a name and an address. A sign-off has to be the last line. */
export function provenMessage(tree: string, base: string, text: string, signer?: string): string {
  const signOff = signer ? [`Signed-off-by: ${signer}`] : [];
  return [text, '', proofLine(tree, base, [text, ...signOff]), ...signOff].join('\n');
}

export function isOurCommit({ message, tree, parents: [base, ...others] }: Commit): boolean {
  if (base === undefined || others.length > 0) return false;
  const lines = message.split(/\r?\n/);
  const rest = lines.filter((line) => !line.startsWith(key));
  return lines.includes(proofLine(tree, base, rest)) || lines.includes(`${key} v1 tree=${tree} base=${base}`);
}
