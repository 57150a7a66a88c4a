import type { Code } from '../../kit/edits.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { loose } from '../../kit/js/syntax/expressions.js';
import {
  is,
  isWritten,
  type Member,
  memberOn,
  type Node,
  stringOf,
  userOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { helperCall } from '../helpers/modules.js';
import { testedAgainst } from '../model/conditions.js';
import { handleReads, markHandled, usesOf } from '../model/field-uses.js';
import { isNever, mayBeUndefined } from '../model/narrowed-types.js';
import { checksUndefined } from '../model/package-config.js';
import { SCHEME_CASES, SCHEME_FIELDS, SCHEME_TYPES, SCHEMES } from '../model/schema.js';
import { declaredAt, typeAt } from '../model/types.js';
import { emptyAsAbsent } from './absent-strings.js';
import { dotOf, replaceLink } from './edits.js';
import { keepExhaustive } from './switches.js';

const OPTIONAL = /^(bearerFormat|description|oauth2MetadataUrl)$/;

const caseOf = (type: Node): string | undefined =>
  SCHEME_CASES[SCHEMES.find((shape) => SCHEME_TYPES[shape] === stringOf(type)) ?? ''];

function rewriteType(context: RuleContext, file: SourceFile, read: Member): void {
  const user = userOf(read);
  const tests = testedAgainst(read);
  if (!tests.every(caseOf)) return replaceLink(context, read, helperCall(file, 'schemeType', loose(read.object)));
  context.edit(read, [read.object, dotOf(read), 'scheme?.$case']);
  for (const test of tests) context.edit(test, file.quote(caseOf(test) ?? ''));
  if (!file.typed || !is(user, 'SwitchStatement')) return;
  const rest = within(user, 'Identifier').filter(
    (name) => file.textOf(name) === file.textOf(read.object) && isNever(name),
  );
  keepExhaustive(context, user, rest, 'scheme', 'security scheme');
}

function readFlows(context: RuleContext, file: SourceFile, read: Member, value: Code): void {
  replaceLink(context, read, helperCall(file, 'flowsOf', value));
  // A call is no reference, so what a test on the way showed has to be asserted.
  const flow = memberOn(read);
  if (flow && checksUndefined(file) && mayBeUndefined(flow) === false) context.edit(flow, ['', flow, '!']);
}

/** Rewrites reads of a security scheme. In TypeScript, only a test of `type` narrows the new union as it did the old. */
export function rewriteSchemeReads(context: RuleContext, file: SourceFile): void {
  for (const read of handleReads(file, SCHEMES, 'type')) rewriteType(context, file, read);
  for (const key of SCHEME_FIELDS) {
    for (const read of usesOf(file, SCHEMES, key).filter((use) => !isWritten(use))) {
      const narrowed = typeAt(read.object).shapes.length === 1 && declaredAt(read.object).shapes.length > 1;
      if (file.typed && !narrowed && key !== 'description') continue;
      const value = [read.object, dotOf(read), `scheme${narrowed ? '' : '?'}.value.${key === 'in' ? 'location' : key}`];
      if (key === 'flows') readFlows(context, file, markHandled(read), value);
      else context.edit(markHandled(read), value);
      if (OPTIONAL.test(key)) emptyAsAbsent(context, read);
    }
  }
}
