import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf } from '../../kit/source-file.js';
import { type Call, is, keyOf, type NodeOf } from '../../kit/syntax.js';
import { MOVED } from '../context/fields.js';
import { regroup } from '../context/regroup.js';
import { V1_SPECIFIER } from '../routing.js';

const REGISTERS = /\b(tool|prompt|resource|register(Tool|Prompt|Resource)|setRequestHandler)\b/;

export const fakeContext = defineRule({
  id: 'mcp-v2/fake-context',
  title: 'A context that a test gives to a captured handler',
  why: "A test that takes a handler from a spy, and calls it itself, has to pass a context of v2's shape.",
  before: 'await handler(args, { signal, requestId: 1 });',
  after: 'await handler(args, { mcpReq: { signal, id: 1 } });',
  run(file) {
    const { flow, graph } = file.project;
    if (!isTestFile(file.path) || !REGISTERS.test(file.text) || !/\bmock|\bfn\(/.test(file.text)) return;
    const tested = [...graph.withImports([file.path])].flatMap((path) => graph.specifiersOf(path));
    if (!tested.some((specifier) => V1_SPECIFIER.test(specifier))) return;
    for (const call of file.find('CallExpression', 'OptionalCallExpression')) {
      const last = call.arguments.at(-1);
      const contexts = last ? flow.written(last, 'ObjectExpression').filter(isFlatContext) : [];
      const own = contexts.filter(
        (object) => isTestFile(fileOf(object).path) && (call.arguments.length > 1 || isOnlyEverContext(object)),
      );
      if (own.length > 0 && callsCapturedHandler(call)) own.forEach(regroup);
    }
  },
});

function isFlatContext({ properties }: NodeOf<'ObjectExpression'>): boolean {
  const keys = properties.filter((property) => !is(property, 'SpreadElement')).map((property) => keyOf(property) ?? '');
  return keys.some((key) => MOVED.has(key)) && keys.every((key) => MOVED.has(key) || key === 'sessionId');
}

/** A lone argument could also be a tool's own, such as `{ requestId }`. */
const isOnlyEverContext = ({ properties }: NodeOf<'ObjectExpression'>): boolean =>
  properties.some((property) => /^(signal|send|authInfo|requestInfo)/.test(keyOf(property) ?? ''));

function callsCapturedHandler({ callee }: Call): boolean {
  const file = fileOf(callee);
  const values = file.project.flow.sources(callee).filter(({ kind }) => kind !== 'described');
  const recorded = values.some((value) => value.kind === 'external' && /\.mock\.(calls|lastCall)/.test(value.path));
  return (
    recorded || (values.every(({ kind }) => kind === 'unknown') && /handler|callback|tool/i.test(file.textOf(callee)))
  );
}
