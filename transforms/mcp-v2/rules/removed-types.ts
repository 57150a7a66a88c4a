import { type Code, code } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { isNameInUse } from '../../kit/js/syntax/scope.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { sharedName } from '../imports/homes.js';
import { v1 } from '../sdk.js';
import { zodTypeName } from '../zod/local-name.js';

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
  run(file, context) {
    for (const type of file.find('TSTypeReference')) {
      const replacement = REMOVED_TYPES.get(v1.exportNameOf(type.typeName) ?? '');
      if (replacement) context.edit(type, replacement(file, type.typeParameters ?? ''));
    }
  },
});
