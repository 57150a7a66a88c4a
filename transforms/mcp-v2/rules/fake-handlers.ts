import { endOf, startOf } from '../../kit/edits.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, isBindingName, spaceOf } from '../../kit/scope.js';
import type { SourceFile } from '../../kit/source-file.js';
import {
  calleeName,
  is,
  isCall,
  isMember,
  isNamed,
  isRepeatable,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  type NodeOf,
  parentOf,
  stringOf,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { factoryOf, mocksIn } from '../doubles/mocks.js';
import { argumentAt, type Spy, spyOn } from '../doubles/spies.js';
import { isSameValue } from '../errors/subjects.js';
import { callsTo, exportNameOf, PROTOCOLS } from '../sdk.js';
import methods from '../tables/methods.json' with { type: 'json' };

const METHODS = new Map(Object.entries(methods));
const SETTERS = ['setRequestHandler', 'setNotificationHandler'];

export const fakeHandlers = defineRule({
  id: 'mcp-v2/fake-handlers',
  title: 'A test finds handlers by method name',
  why: 'A spy on `setRequestHandler()` now records the method where it recorded a schema.',
  before: 'const [, handler] = spy.mock.calls.find(([schema]) => schema === CallToolRequestSchema);',
  after: "const [, handler] = spy.mock.calls.find(([schema]) => schema === 'tools/call');",
  run(file) {
    if (!isTestFile(file.path)) return;
    const { project } = file;
    const reached = project.graph.withImports(project.graph.withImporters([file.path]));
    const tested = project.files.filter(({ path }) => reached.has(path) && !project.held.has(path));

    // These names are the SDK's own, so a test that stands in for them stands in for the SDK.
    const registers = (setter: string): boolean =>
      tested.some((other) =>
        callsTo(other, PROTOCOLS, setter).some(
          ({ arguments: [first] }) => first && METHODS.has(exportNameOf(first) ?? ''),
        ),
      );
    const spies = SETTERS.filter((setter) => file.text.includes(setter) && registers(setter))
      .map((setter) => spyOn(file, setter, () => true))
      .filter(({ names }) => names.length > 0);
    if (spies.length > 0) keyByMethod(file, spies);
  },
});

function keyByMethod(file: SourceFile, spies: readonly Spy[]): void {
  for (const node of file.find('Identifier', ...MEMBERS)) {
    const isUse = is(node, 'Identifier') ? isImportedValue(node) : METHODS.has(keyOf(node) ?? '');
    const user = userOf(node);
    const registered = isCall(user) && SETTERS.includes(calleeName(user) ?? '');
    if (
      !isUse ||
      registered ||
      memberOn(node) ||
      is(user, 'TSTypeQuery', 'ExportSpecifier') ||
      (is(user, 'ObjectProperty') && user.shorthand)
    )
      continue;
    const method = METHODS.get(exportNameOf(node) ?? '');
    if (method) file.replace(node, file.quote(method));
  }

  // A mock of `types.js` may have given each schema a value of its own, which the test then looks for.
  const standIns = mocksIn(file)
    .flatMap(factoryOf)
    .flatMap(({ properties }) => properties);
  for (const property of standIns) {
    const method = METHODS.get(keyOf(property) ?? '');
    if (!method || !is(property, 'ObjectProperty') || stringOf(property.value) === method) continue;
    const isStandIn = (node: Node): boolean =>
      stringOf(property.value)
        ? stringOf(node) === stringOf(property.value)
        : isRepeatable(property.value) && isSameValue(node, property.value);
    for (const node of file
      .find('StringLiteral', 'Identifier', ...MEMBERS)
      .filter(isLookedFor)
      .filter(isStandIn))
      file.replace(node, file.quote(method));
  }

  const left = spies.flatMap(keysIn).filter((key) => !readsMethod(file, key));
  const [first] = [...left, ...spies.flatMap(({ unknown }) => unknown)].sort((a, b) => startOf(a) - startOf(b));
  if (first)
    file.followUp(
      first,
      'blocker',
      "Handlers are now registered under a method name, such as `'tools/call'`, where this expects a schema. Compare with the name, here and in the rest of the file.",
    );
}

/** What a spy is given, or is expected to be given, as its first argument. */
const keysIn = (spy: Spy): Node[] => [
  ...argumentAt(spy, 0),
  ...[...spy.assertions].flatMap(({ arguments: given }) => given.slice(-2, -1)),
];

function isLookedFor(node: Node): boolean {
  const user = userOf(node);
  if (isMember(user)) return user.computed && user.property === node;
  return isCall(user) ? user.callee !== node : is(user, 'BinaryExpression', 'SwitchCase', 'ArrayExpression');
}

/** Turns a way from the schema to its method into the key itself. False where the key is treated as a schema otherwise. */
function readsMethod(file: SourceFile, key: Node): boolean {
  if (isCall(key) && calleeName(key) === 'any' && isNamed(key.arguments[0], 'Object')) {
    file.replace(key.arguments[0] ?? key, 'String');
    return true;
  }
  if (is(key, 'ObjectPattern', 'ObjectExpression') || (isCall(key) && calleeName(key) === 'objectContaining'))
    return false;
  let chain = key;
  for (let member = memberOn(chain); member && !/\.value$/.test(file.textOf(chain)); member = memberOn(chain))
    chain = member;
  const tail = file.text.slice(endOf(wrapped(key)), endOf(chain)).replace(/[?!\s]/g, '');
  if (chain === key) return true;
  if (tail !== '.shape.method.value') return false;
  file.replace({ start: wrapped(key).end, end: chain.end }, '');
  return true;
}

/** A parameter that happens to get one schema is a use of whatever its callers pass. */
function isImportedValue(name: NodeOf<'Identifier'>): boolean {
  const declaration = isBindingName(name) && spaceOf(name) === 'value' ? declarationOf(name) : undefined;
  return (
    declaration !== undefined && declaration !== name && is(parentOf(declaration), 'ImportSpecifier', 'ObjectProperty')
  );
}
