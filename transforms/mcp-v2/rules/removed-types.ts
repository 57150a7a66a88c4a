import { type Code, code } from '../../kit/edits.js';
import { defineRule } from '../../kit/rule.js';
import { isNameInUse } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import { sharedName } from '../routing.js';
import { exportNameOf } from '../sdk.js';
import { zodTypeName } from '../zod/name.js';

type Replacement = (file: SourceFile, argument: Code) => Code;

const standardSchema = (file: SourceFile): string => sharedName(file, 'StandardSchemaV1', 'type');

const REMOVED_TYPES = new Map<string, Replacement>([
  // `request-info` hands on whole headers as a plain object, so what receives them keeps v1's type.
  ['IsomorphicHeaders', () => 'Record<string, string | string[] | undefined>'],
  ['RequestInfo', (file) => (isNameInUse(file.program, 'Request') ? 'globalThis.Request' : 'Request')],
  ['AnyObjectSchema', standardSchema],
  ['ZodRawShapeCompat', (file) => `${zodTypeName(file)}.ZodRawShape`],
  ['SchemaOutput', (file, argument) => code`${standardSchema(file)}.InferOutput${argument}`],
  ['SchemaInput', (file, argument) => code`${standardSchema(file)}.InferInput${argument}`],
]);

export const removedTypes = defineRule({
  id: 'mcp-v2/removed-types',
  title: 'Helper types that v2 dropped are spelt out',
  why: "v2 uses the web's `Request` and Standard Schema where v1 had types of its own.",
  before: 'function audit(info: RequestInfo, value: SchemaOutput<S>) {}',
  after: 'function audit(info: Request, value: StandardSchemaV1.InferOutput<S>) {}',
  run(file) {
    for (const type of file.find('TSTypeReference')) {
      const replacement = REMOVED_TYPES.get(exportNameOf(type.typeName) ?? '');
      if (replacement) file.replace(type, replacement(file, type.typeParameters ?? ''));
    }
  },
});
