import { code, endOf, join, startOf } from '../../kit/edits.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { chainedOn, linkOf } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  calleeName,
  is,
  isCall,
  isMember,
  keyOf,
  type Node,
  receiverOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { zodName } from '../zod/local-name.js';
import { movingCalls, zodPlan } from '../zod/plan.js';
import { isZodAt, zodPaths } from '../zod/values.js';
import { installedVersion, isBelow, ZOD, zodImporters, zodProviderOf } from '../zod/versions.js';

const ANYTHING = /^(any|unknown)\(\)(\.(describe|nullable)\(\))*$/;
/** zod 3 copied a description through these; zod 4 drops it, or leaves it on an inner schema. */
const HIDES_DESCRIPTION = /^(nullable|nullish|or|extend|pick|omit|partial|required|passthrough|strict|strip|catchall)$/;

export const zodApi = defineRule({
  id: 'mcp-v2/zod-api',
  title: 'Schemas that move to zod 4 keep their meaning',
  why: 'In zod 4 `z.record()` takes a key schema and requires every key of an enum, a `z.any()` key can no longer be left out, and some methods drop a description.',
  before: 'z.object({ tags: z.record(z.string()), extra: z.any() })',
  after: 'z.object({ tags: z.record(z.string(), z.string()), extra: z.any().optional() })',
  runOnProject(project, context) {
    const { moving, raised, sites } = zodPlan(project);
    const advertised = new Set(sites.flatMap(({ parts }) => [...parts.calls]));
    for (const call of movingCalls(project)) {
      if (isZodAt(call.callee, /^record$/)) rewriteRecord(context, call);
      if (advertised.has(call) && calleeName(call) === 'describe') moveDescriptionLast(context, call);
      if (advertised.has(call) && isZodAt(call.callee, /^union$/)) mergeLiterals(context, call);
    }
    // Early releases of zod 4 let such a key be left out too.
    const early = zodImporters(project)[4].filter((path) => {
      const provider = zodProviderOf(project, path);
      return provider && raised.has(provider) && isBelow(installedVersion(project, provider), '4.2.0');
    });
    for (const file of new Set([...moving, ...early.flatMap((path) => project.file(path) ?? [])]))
      makeAnyKeysOptional(context, file);
  },
});

function rewriteRecord(context: RuleContext, call: Call): void {
  const [first, second] = call.arguments;
  const file = fileOf(call);
  if (!first) return;
  if (!second || is(second, 'ObjectExpression')) {
    const namespace = receiverOf(call);
    const string = namespace ? `${file.textOf(namespace)}.string` : importsOf(file).name(ZOD, 'string');
    const gap = /\n[ \t]*$/.exec(file.text.slice(endOf(call.callee), startOf(first)))?.[0] ?? ' ';
    context.edit(first, [`${string}(),${gap}`, first, '']);
  } else if (isZodAt(first, /^(enum|nativeEnum|literal|union)\(\)|\.keyof\(\)/)) {
    if (isMember(call.callee)) renameMember(context, call.callee, 'partialRecord');
    else context.edit(call.callee, importsOf(file).name(ZOD, 'partialRecord'));
  }
}

function makeAnyKeysOptional(context: RuleContext, file: SourceFile): void {
  const acceptsAnything = (node: Node): boolean => {
    const paths = zodPaths(node);
    if (paths.length > 0 && paths.every((path) => ANYTHING.test(path))) return true;
    if (!isCall(node)) return false;
    const [options] = node.arguments;
    if (calleeName(node) === 'describe') return acceptsAnything(receiverOf(node) ?? node.callee);
    return (
      isZodAt(node.callee, /^union$/) &&
      is(options, 'ArrayExpression') &&
      options.elements.some((item) => item && acceptsAnything(item))
    );
  };
  for (const property of file.find('ObjectExpression').flatMap(({ properties }) => properties)) {
    if (!is(property, 'ObjectProperty') || /^(input|output|args|params)Schema$/.test(keyOf(property) ?? '')) continue;
    const { value } = property;
    if (is(value, 'CallExpression', 'Identifier', 'MemberExpression') && acceptsAnything(value))
      replaceValue(context, value, code`${value}.optional()`);
  }
}

function moveDescriptionLast(context: RuleContext, describe: Call): void {
  let last: Call | undefined;
  for (let next = chainedOn(describe); next; next = chainedOn(next)) {
    const name = calleeName(next) ?? '';
    if (name === 'describe') return;
    if (HIDES_DESCRIPTION.test(name)) last = next;
    else if (name !== 'optional') break;
  }
  if (!last) return;
  const file = fileOf(describe);
  context.edit(file.at(linkOf(describe)), '');
  context.edit(last, ['', last, file.textOf(linkOf(describe))]);
}

/** zod 3 advertised a union of literals as an enum. zod 4 does so only for one literal with several values. */
function mergeLiterals(context: RuleContext, union: Call): void {
  const [list, options] = union.arguments;
  const file = fileOf(union);
  if (options || !is(list, 'ArrayExpression') || file.commentsIn(union).length > 0) return;
  const values = list.elements.flatMap((item) =>
    isCall(item) && item.arguments.length === 1 && isZodAt(item.callee, /^literal$/) ? item.arguments : [],
  );
  if (values.length === list.elements.length)
    context.edit(union, code`${zodName(file, 4)}.literal([${join(values, ', ')}])`);
}
