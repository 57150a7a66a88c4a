import { createHash } from 'node:crypto';

const hashLength = 6;
const box = /^(\s*[-*] )\[[ xX]\]/;

export const isTicked = (line: string): boolean => /^\s*[-*] \[[xX]\]/.test(line);

export const withTick = (line: string, ticked: boolean): string => line.replace(box, ticked ? '$1[x]' : '$1[ ]');

/** What the marker keeps of a line of ours: a hash and its length. A tick changes neither. */
export function signatureOf(line: string): string {
  const hash = createHash('sha256').update(withTick(line, false)).digest().readUInt32BE() >>> 1;
  return hash.toString(36).padStart(hashLength, '0') + line.length.toString(36);
}

export const lengthOf = (signature: string): number => Number.parseInt(signature.slice(hashLength), 36);

/** A follow-up is the same one when its line number or its link has changed. */
export const followUpOf = (line: string): string | undefined => /<!-- sdkshift:follow-up:v1 (\w+) -->/.exec(line)?.[1];

export const identityOf = (line: string): string => followUpOf(line) ?? withTick(line, false);
