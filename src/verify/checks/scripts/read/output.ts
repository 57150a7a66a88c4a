import { stripVTControlCharacters } from 'node:util';
import { biome, eslint, located, nextLint, oxlint, prettier, tsc } from './findings.js';
import type { Reading } from './reading.js';
import { bunTest, jest, mocha, nodeTest, vitest } from './tests.js';

/** Test runners come first, since a test may print anything. */
const READERS = [vitest, jest, nodeTest, mocha, bunTest, biome, eslint, nextLint, oxlint, prettier, tsc, located];
const LONGEST_LINE = 1000;

/** The lines of a command's output, without colours, and with paths from the repository's root as `/src/a.ts`. */
export function linesOf(output: string, root: string): string[] {
  return output.split(/\r?\n/).map((line) =>
    stripVTControlCharacters(line.slice(0, 20 * LONGEST_LINE))
      .replaceAll(`file://${root}/`, '/')
      .replaceAll(`${root}/`, '/')
      .slice(0, LONGEST_LINE)
      .trimEnd(),
  );
}

/** The tool is told by what it prints, so that it is found behind any wrapper. */
export function readOutput(lines: readonly string[], command: string): Reading | undefined {
  for (const reader of READERS) {
    const reading = reader(lines, command);
    if (reading) return reading;
  }
  return undefined;
}
