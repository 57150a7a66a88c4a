import type * as t from '@babel/types';
import { loose } from '../../kit/expressions.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { is, keyOf, valueAt } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { at } from '../model/schema.js';
import { claimOf } from '../model/shapes.js';
import { callCode, replaceLiteral } from '../rewrite.js';

const CONTENT_KEYS: Readonly<Record<string, string>> = { TextPart: 'text', DataPart: 'data', FilePart: 'file' };

function rewrite(literal: t.ObjectExpression, shape: string, key: string): void {
  const file = fileOf(literal);
  const [content, metadata] = [valueAt(literal, key), valueAt(literal, 'metadata')];
  const plain = literal.properties.every(
    (item) => is(item, 'ObjectProperty') && ['kind', key, 'metadata'].includes(keyOf(item) ?? ''),
  );
  if (content && plain) {
    const args = [content, metadata].flatMap((node) => (node ? loose(node) : []));
    return replaceLiteral(literal, callCode(file, helper(file, `create${shape}`), args, literal, args));
  }
  const [first, ...rest] = literal.properties;
  const overrides =
    is(first, 'SpreadElement') && rest.every((item) => is(item, 'ObjectProperty') && keyOf(item) !== 'file');
  const property = rest.find((item) => keyOf(item) === key);
  if (overrides && !valueAt(literal, 'kind')) {
    const tag = file.quote(key) + (file.typed ? ' as const' : '');
    if (property && content)
      file.replace(property, [`content: {${file.style.pad}$case: ${tag}, value: `, content, `${file.style.pad}}`]);
    return;
  }
  const message = `This part is put together from pieces, or has fields that 0.3 does not define. Build it as \`{ content: { $case, value }, metadata, filename, mediaType }\`: an old part reaches a peer empty.`;
  file.followUp(literal, 'blocker', message);
}

export const parts = defineRule({
  id: 'a2a-v1/parts',
  title: 'Parts are built with `content`',
  why: 'A part holds `content: { $case, value }` and three more required fields, and file bytes are a buffer rather than base64. An old part reaches a 1.x peer empty, with no error.',
  before: "parts: [{ kind: 'text', text }, { kind: 'file', file: { name, bytes } }]",
  after: 'parts: [createTextPart(text), createFilePart({ name, bytes })]',
  run(file) {
    for (const literal of file.find('ObjectExpression')) {
      const { shape = '', fragment = false } = claimOf(literal) ?? {};
      const key = at(CONTENT_KEYS, shape);
      if (key && (!fragment || valueAt(literal, 'kind') || valueAt(literal, key))) rewrite(literal, shape, key);
    }
  },
});
