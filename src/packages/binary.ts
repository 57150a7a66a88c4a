/**
 * How a file's bytes are held as text. Bun's older lockfile is the one binary file that a migration changes, and
 * Latin-1 gives every byte a character of its own.
 */
export function encodingOf(path: string): 'latin1' | 'utf8' {
  return /(?:^|\/)bun\.lockb$/.test(path) ? 'latin1' : 'utf8';
}

export const isBinary = (path: string): boolean => encodingOf(path) === 'latin1';

export function bytesOf(path: string, text: string): Buffer {
  return Buffer.from(text, encodingOf(path));
}
