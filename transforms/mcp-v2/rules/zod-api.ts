import { code, endOf, join, startOf } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { renameMember } from '../../kit/lists.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import { type Call, calleeName, is, isCall, isMember, keyOf, type Node, receiverOf } from '../../kit/syntax.js';
import { chainedOn, linkOf, replaceValue } from '../zod/chains.js';
import { zodName } from '../zod/name.js';
import { movingCalls, zodPlan } from '../zod/plan.js';
import { isZodAt, zodPaths } from '../zod/values.js';
import { installedVersion, isBelow, providerOf, ZOD, zodImporters } from '../zod/versions.js';

const ANYTHING = /^(any|unknown)\(\)(\.(describe|nullable)\(\))*$/;
/** zod 3 copied a description through these; zod 4 drops it, or leaves it on an inner schema. */
const HIDES_DESCRIPTION = /^(nullable|nullish|or|extend|pick|omit|partial|required|passthrough|strict|strip|catchall)$/;

export const zodApi = defineRule({
  id: 'mcp-v2/zod-api',
  title: 'Schemas that move to zod 4 keep their meaning',
  why: 'In zod 4 `z.record()` takes a key schema and requires every key of an enum, a `z.any()` key can no longer be left out, and some methods drop a description.',
  before: 'z.object({ tags: z.record(z.string()), extra: z.any() })',
  after: 'z.object({ tags: z.record(z.string(), z.string()), extra: z.any().optional() })',
  runOnProject(project) {
    const { moving, raised, sites } = zodPlan(project);
    const advertised = new Set(sites.flatMap(({ parts }) => [...parts.calls]));
    for (const call of movingCalls(project)) {
      if (isZodAt(call.callee, /^record$/)) rewriteRecord(call);
      if (advertised.has(call) && calleeName(call) === 'describe') describeLast(call);
      if (advertised.has(call) && isZodAt(call.callee, /^union$/)) mergeLiterals(call);
    }
    // Early releases of zod 4 let such a key be left out too.
    const early = zodImporters(project)[4].filter((path) => {
      const provider = providerOf(project, path);
      const jumps = provider && raised.has(provider) && isBelow(installedVersion(project, provider), '4.2.0');
      return jumps && /\b(any|unknown)\(\)/.test(project.tree.read(path) ?? '');
    });
    for (const file of new Set([...moving, ...early.flatMap((path) => project.file(path) ?? [])])) allowMissing(file);
  },
});

function rewriteRecord(call: Call): void {
  const [first, second] = call.arguments;
  const file = fileOf(call);
  if (!first) return;
  if (!second || is(second, 'ObjectExpression')) {
    const namespace = receiverOf(call);
    const string = namespace ? `${file.textOf(namespace)}.string` : importsOf(file).name(ZOD, 'string');
    const gap = /\n[ \t]*$/.exec(file.text.slice(endOf(call.callee), startOf(first)))?.[0] ?? ' ';
    file.wrap(first, `${string}(),${gap}`, '');
  } else if (isZodAt(first, /^(enum|nativeEnum|literal|union)\(\)|\.keyof\(\)/)) {
    if (isMember(call.callee)) renameMember(call.callee, 'partialRecord');
    else file.replace(call.callee, importsOf(file).name(ZOD, 'partialRecord'));
  }
}

function allowMissing(file: SourceFile): void {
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
  for (const { properties } of file.find('ObjectExpression')) {
    for (const property of properties) {
      if (!is(property, 'ObjectProperty') || /^(input|output|args|params)Schema$/.test(keyOf(property) ?? '')) continue;
      const { value } = property;
      if (is(value, 'CallExpression', 'Identifier', 'MemberExpression') && acceptsAnything(value))
        replaceValue(value, code`${value}.optional()`);
    }
  }
}

function describeLast(describe: Call): void {
  let last: Call | undefined;
  for (let next = chainedOn(describe); next; next = chainedOn(next)) {
    const name = calleeName(next) ?? '';
    if (name === 'describe') return;
    if (HIDES_DESCRIPTION.test(name)) last = next;
    else if (name !== 'optional') break;
  }
  if (!last) return;
  const file = fileOf(describe);
  file.replace(linkOf(describe), '');
  file.wrap(last, '', file.textOf(linkOf(describe)));
}

/** zod 3 advertised a union of literals as an enum. zod 4 does so only for one literal with several values. */
function mergeLiterals(union: Call): void {
  const [list, options] = union.arguments;
  const file = fileOf(union);
  if (options || !is(list, 'ArrayExpression') || file.commentsIn(union).length > 0) return;
  const values = list.elements.flatMap((item) =>
    isCall(item) && item.arguments.length === 1 && isZodAt(item.callee, /^literal$/) ? item.arguments : [],
  );
  if (values.length === list.elements.length)
    file.replace(union, code`${zodName(file, 4)}.literal([${join(values, ', ')}])`);
}
