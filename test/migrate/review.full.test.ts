import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { errorsOnDisk } from '../transforms/kit/type-check.js';
import { folder } from './folders.js';
import { review, savedStyles } from './old-code.js';

describe.each(savedStyles)('old code saved %s', (_name, files, under) => {
  test('type-checks once a suggestion is accepted', async () => {
    // Each goes into a copy of its file, so that no suggestion can lean on another.
    const accepted = (await review(files)).flatMap(({ file, suggestion }) => {
      if (!suggestion) return [];
      const { startLine, endLine, lines } = suggestion;
      return [
        [
          file.replace('.ts', '.accepted.ts'),
          files[file]
            .split(/\r?\n/)
            .toSpliced(startLine - 1, endLine - startLine + 1, ...lines)
            .join('\n'),
        ],
      ];
    });
    const dir = folder({ ...files, ...Object.fromEntries(accepted) });
    symlinkSync(resolve('node_modules'), join(dir, 'node_modules'));
    const roots = accepted.map(([path]) => join(dir, path));
    const errors = errorsOnDisk(roots, { noUnusedLocals: true });
    expect(accepted).toHaveLength(under('suggested/').length);
    expect(errors).toEqual([]);
  });
});
