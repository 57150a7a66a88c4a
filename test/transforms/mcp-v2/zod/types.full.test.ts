import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { errorsOnDisk } from '../../kit/type-check.js';

test('migrated schemas, callback types and the adapter compile against v2', () => {
  const outputs = [
    'api/output.ts',
    'completable/output/server.ts',
    'completable/output/route.ts',
    'raw-shapes/output.ts',
    'kept-date/output/src/due.ts',
    'types/output.ts',
    'types-table/output.ts',
    'types-kept/output/table.ts',
    'types-kept/output/jobs.ts',
  ];
  const errors = errorsOnDisk(outputs.map((path) => fileURLToPath(new URL(`fixtures/${path}`, import.meta.url))));
  expect(errors).toEqual([]);
}, 120_000);
