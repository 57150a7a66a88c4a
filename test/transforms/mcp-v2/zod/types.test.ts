import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';

test('migrated schemas, callback types and the adapter compile against v2', () => {
  const outputs = [
    'api/output.ts',
    'completable/output.ts',
    'raw-shapes/output.ts',
    'kept-date/output/src/due.ts',
    'types/output.ts',
    'types-table/output.ts',
    'types-kept/output/table.ts',
    'types-kept/output/jobs.ts',
  ];
  const program = ts.createProgram(
    outputs.map((path) => fileURLToPath(new URL(`fixtures/${path}`, import.meta.url))),
    { strict: true, noEmit: true, skipLibCheck: true, types: [], module: ts.ModuleKind.NodeNext },
  );
  const errors = ts
    .getPreEmitDiagnostics(program)
    .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`);
  expect(errors).toEqual([]);
}, 120_000);
