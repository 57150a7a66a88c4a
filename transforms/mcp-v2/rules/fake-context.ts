import { externalPathOf, objectsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { filesRunBy, importsFrom } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import { type Call, keysOf, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf, perFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { isContextField } from '../context/fields.js';
import { updateContext } from '../doubles/contexts.js';
import { spyOn } from '../doubles/spies.js';
import { REGISTER_METHODS } from '../handlers/register-methods.js';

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
      if (call.arguments.length === 0 || !callsCapturedHandler(call)) continue;
      const own = objectsOf(call.arguments.at(-1)).filter(
        (object) => keysOf(object).every(isContextField) && (call.arguments.length > 1 || isOnlyEverContext(object)),
      );
      if (own.length > 0 && spiesOnV1(file)) for (const object of own) updateContext(context, object, file);
    }
  },
});

/** Whether a test runs code on v1, and it or a helper of its own stands in for a method that takes a handler. */
const spiesOnV1 = perFile((test): boolean => {
  const files = filesRunBy(test);
  return (
    files.some(({ project, path }) => importsFrom(project, path, V1_SPECIFIER)) &&
    files.some((file) => isTestFile(file.path) && REGISTERS.some((method) => spyOn(file, method).names.length > 0))
  );
});

/** A lone argument could also be a tool's own, such as `{ requestId }`. */
const isOnlyEverContext = (object: Node): boolean =>
  keysOf(object).some((key) => /^(signal|send|authInfo|requestInfo)/.test(key));

function callsCapturedHandler({ callee }: Call): boolean {
  const file = fileOf(callee);
  const values = sourcesOf(callee).filter(({ kind }) => kind !== 'described');
  const recorded = values.some((value) => /\.(mock\.(calls|lastCall)|args)\b/.test(externalPathOf(value)));
  return (
    recorded || (values.every(({ kind }) => kind === 'unknown') && /handler|callback|tool/i.test(file.textOf(callee)))
  );
}
