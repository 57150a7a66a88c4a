import type * as t from '@babel/types';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import { is, keyOf, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { helper } from '../helpers/modules.js';
import { KINDS, PARTS } from '../model/schema.js';
import { sdkLiteralOf } from '../model/shapes.js';
import { callCode, replaceLiteral } from '../rewrite/edits.js';

function rewrite(context: RuleContext, literal: t.ObjectExpression, shape: string, key: string): void {
  const file = fileOf(literal);
  const [content, metadata] = [valueAt(literal, key), valueAt(literal, 'metadata')];
  const plain = literal.properties.every(
    (item) => is(item, 'ObjectProperty') && ['kind', key, 'metadata'].includes(keyOf(item) ?? ''),
  );
  if (content && plain) {
    const args = [content, metadata].flatMap((node) => (node ? loose(node) : []));
    return replaceLiteral(context, literal, callCode(helper(file, `create${shape}`), args, literal, args));
  }
  const [first, ...rest] = literal.properties;
  const overrides =
    is(first, 'SpreadElement') && rest.every((item) => is(item, 'ObjectProperty') && keyOf(item) !== 'file');
  const property = rest.find((item) => keyOf(item) === key);
  if (overrides && !valueAt(literal, 'kind')) {
    const tag = file.quote(key) + (file.typed ? ' as const' : '');
    if (property && content)
      context.edit(property, ['content: ', objectCode(file, [`$case: ${tag}`, ['value: ', content]])]);
    return;
  }
  const message = `This part is put together from pieces, or has fields that 0.3 does not define. Build it as \`{ content: { $case, value }, metadata, filename, mediaType }\`: an old part reaches a peer empty.`;
  context.report(literal, 'blocker', message);
}

export const parts = defineRule({
  id: 'a2a-v1/parts',
  title: 'Parts are built with `content`',
  why: 'A part holds `content: { $case, value }` and three more required fields, and file bytes are a buffer rather than base64. An old part reaches a 1.x peer empty, with no error.',
  before: "parts: [{ kind: 'text', text }, { kind: 'file', file: { name, bytes } }]",
  after: 'parts: [createTextPart(text), createFilePart({ name, bytes })]',
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) {
      const { shape = '', fragment = false } = sdkLiteralOf(literal) ?? {};
      const key = PARTS.includes(shape) ? KINDS[shape] : undefined;
      if (key && (!fragment || valueAt(literal, 'kind') || valueAt(literal, key)))
        rewrite(context, literal, shape, key);
    }
  },
});
