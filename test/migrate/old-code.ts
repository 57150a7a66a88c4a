import { resolve } from 'node:path';
import { migrateOptions, resolveConfig } from '../../src/config/config.js';
import { reviewFolder } from '../../src/migrate/review/review.js';
import { migrations } from '../../transforms/index.js';
import { readFolder } from '../github/seed.js';
import { folder } from './folders.js';

const fixtures = Object.entries(readFolder(resolve('test/migrate/fixtures/old-code'))).map(([path, bytes]) => [
  path,
  String(bytes),
]);
export const review = async (files) =>
  (await reviewFolder(folder(files), migrateOptions(resolveConfig([], migrations)))).findings;
const styles = {
  clean: (text) => text,
  'BOM, CRLF and no last line end': (text) => `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`,
};

/** The fixtures in each style: its name, the files, and a way to list those in a folder. */
export const savedStyles = Object.entries(styles).map(([name, style]) => {
  const files = Object.fromEntries(fixtures.map(([path, text]) => [path, style(text)]));
  const under = (start) =>
    Object.keys(files)
      .filter((path) => path.startsWith(start))
      .sort();
  return [name, files, under];
});
