import { externalPathOf, isInTest, objectsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { filesRunBy, importsFrom, isTestFile } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, keysOf, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { isContextField, MOVED } from '../context/fields.js';
import { regroup } from '../context/regroup.js';
import { spyOn } from '../doubles/spies.js';
import { REGISTER_METHODS } from '../handlers/register-methods.js';
import { v1 } from '../sdk.js';

const REGISTERS = [...REGISTER_METHODS.keys(), ...REGISTER_METHODS.values(), 'setRequestHandler'];

export const fakeContext = defineRule({
  id: 'mcp-v2/fake-context',
  title: 'A context that a test gives to a captured handler',
  why: "A test that takes a handler from a spy, and calls it itself, has to pass a context of v2's shape.",
  before: 'await handler(args, { signal, requestId: 1 });',
  after: 'await handler(args, { mcpReq: { signal, id: 1 } });',
  run(file, context) {
    if (!isTestFile(file.path)) return;
    for (const call of file.find('CallExpression', 'OptionalCallExpression')) {
      const contexts = objectsOf(call.arguments.at(-1)).filter(isFlatContext);
      const own = contexts.filter(
        (object) => isInTest(object) && (call.arguments.length > 1 || isOnlyEverContext(object)),
      );
      if (own.length > 0 && callsCapturedHandler(call) && spiesOnV1(file))
        for (const object of own) regroup(context, object, v1);
    }
  },
});

/** Whether a test runs code on v1, and it or a helper of its own stands in for a method that takes a handler. */
function spiesOnV1(test: SourceFile): boolean {
  const files = filesRunBy(test);
  return (
    files.some(({ project, path }) => importsFrom(project, path, V1_SPECIFIER)) &&
    files.some((file) => isTestFile(file.path) && REGISTERS.some((method) => spyOn(file, method).names.length > 0))
  );
}

const isFlatContext = (object: Node): boolean =>
  keysOf(object).some((key) => MOVED.has(key)) && keysOf(object).every(isContextField);

/** A lone argument could also be a tool's own, such as `{ requestId }`. */
const isOnlyEverContext = (object: Node): boolean =>
  keysOf(object).some((key) => /^(signal|send|authInfo|requestInfo)/.test(key));

function callsCapturedHandler({ callee }: Call): boolean {
  const file = fileOf(callee);
  const values = sourcesOf(callee).filter(({ kind }) => kind !== 'described');
  const recorded = values.some((value) => /\.mock\.(calls|lastCall)/.test(externalPathOf(value)));
  return (
    recorded || (values.every(({ kind }) => kind === 'unknown') && /handler|callback|tool/i.test(file.textOf(callee)))
  );
}
