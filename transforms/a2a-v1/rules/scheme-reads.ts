import type { Code } from '../../kit/edits.js';
import { loose } from '../../kit/expressions.js';
import type { SourceFile } from '../../kit/source-file.js';
import { is, isWritten, type Member, memberOn, type Node, stringOf, userOf, within } from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { comparedWith } from '../model/conditions.js';
import { isNever, mayBeUndefined } from '../model/narrowed.js';
import { take, takeReads, usesOf } from '../model/reads.js';
import { SCHEME_CASES, SCHEME_TYPES } from '../model/schema.js';
import { declaredAt, typeAt } from '../model/types.js';
import { dotOf, replaceLink } from '../rewrite.js';
import { checksUndefined } from '../settings.js';
import { emptyAsAbsent } from './absent-values.js';
import { keepExhaustive } from './switches.js';

const SCHEMES = Object.keys(SCHEME_TYPES);
const FIELDS = [
  'in',
  'name',
  'scheme',
  'bearerFormat',
  'description',
  'flows',
  'openIdConnectUrl',
  'oauth2MetadataUrl',
];
const OPTIONAL = /^(bearerFormat|description|oauth2MetadataUrl)$/;

const caseOf = (type: Node): string | undefined =>
  SCHEME_CASES[SCHEMES.find((shape) => SCHEME_TYPES[shape] === stringOf(type)) ?? ''];

function rewriteType(file: SourceFile, read: Member): void {
  const user = userOf(read);
  const tests = is(user, 'SwitchStatement')
    ? user.cases.flatMap(({ test }) => test ?? [])
    : [comparedWith(read) ?? read];
  if (!tests.every(caseOf)) return replaceLink(read, [helper(file, 'schemeType'), '(', loose(read.object), ')']);
  file.replace(read, [read.object, dotOf(read), 'scheme?.$case']);
  for (const test of tests) file.replace(test, file.quote(caseOf(test) ?? ''));
  if (!file.typed || !is(user, 'SwitchStatement')) return;
  const rest = within(user, 'Identifier').filter(
    (name) => file.textOf(name) === file.textOf(read.object) && isNever(name),
  );
  keepExhaustive(file, user, rest, 'scheme', 'security scheme');
}

function readFlows(file: SourceFile, read: Member, value: Code): void {
  replaceLink(read, [helper(file, 'flowsOf'), '(', value, ')']);
  // A call is no reference, so what a test on the way showed has to be asserted.
  const flow = memberOn(read);
  if (flow && checksUndefined(file) && mayBeUndefined(flow) === false) file.wrap(flow, '', '!');
}

/** Rewrites reads of a security scheme. In TypeScript, only a test of `type` narrows the new union as it did the old. */
export function rewriteSchemeReads(file: SourceFile): void {
  for (const read of takeReads(file, SCHEMES, 'type')) rewriteType(file, read);
  for (const key of FIELDS) {
    for (const read of usesOf(file, SCHEMES, key).filter((use) => !isWritten(use))) {
      const narrowed = typeAt(read.object).shapes.length === 1 && declaredAt(read.object).shapes.length > 1;
      if (file.typed && !narrowed && key !== 'description') continue;
      const value = [read.object, dotOf(read), `scheme${narrowed ? '' : '?'}.value.${key === 'in' ? 'location' : key}`];
      if (key === 'flows') readFlows(file, take(read), value);
      else file.replace(take(read), value);
      if (OPTIONAL.test(key)) emptyAsAbsent(read);
    }
  }
}
