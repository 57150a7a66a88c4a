import { endOf, startOf } from '../../kit/edits.js';
import { removeItems } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf, isBindingName, spaceOf } from '../../kit/scope.js';
import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  calleeName,
  is,
  isCall,
  isNamed,
  isUndefined,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  type NodeOf,
  parametersOf,
  parentOf,
  stringOf,
  userOf,
  wrapped,
} from '../../kit/syntax.js';
import { factoryOf, mocksIn } from '../doubles/mocks.js';
import { isTypedAs, type Spy, spyOn } from '../doubles/spies.js';
import { usesOf, usesOfTarget } from '../doubles/uses.js';
import { callsTo, exportNameOf, PROTOCOLS } from '../sdk.js';
import methods from '../tables/methods.json' with { type: 'json' };

const METHODS = new Map(Object.entries(methods));
const SETTERS = ['setRequestHandler', 'setNotificationHandler'];

export const fakeHandlers = defineRule({
  id: 'mcp-v2/fake-handlers',
  title: 'A test finds handlers by method name',
  why: 'A spy on `setRequestHandler()` now records the method where it recorded a schema, and one on `callTool()` records no schema.',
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

    if (
      !file.text.includes('callTool') ||
      !tested.some((other) => callsTo(other, ['Client'], 'callTool').some((call) => call.arguments[1]))
    )
      return;
    for (const matcher of spyOn(file, 'callTool', (owner) => !isOwnClass(owner)).assertions) {
      const schema = matcher.arguments[/Nth/.test(calleeName(matcher) ?? '') ? 2 : 1];
      if (schema && isSchemaSlot(schema)) removeItems(schema);
    }
  },
});

/** A wrapper of the repository's own may have a `callTool` too. */
const isOwnClass = (owner: Node): boolean =>
  fileOf(owner)
    .project.flow.sources(owner)
    .some(({ kind }) => kind === 'instance') && !isTypedAs(owner, ['Client']);

function isSchemaSlot(expected: Node): boolean {
  const vague = isCall(expected) && /^any(thing)?$/.test(calleeName(expected) ?? '');
  return vague || isUndefined(expected) || /CallToolResultSchema$/.test(exportNameOf(expected) ?? '');
}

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

  // A mock of `types.js` may have made each schema a string, which the test then looks for.
  const standIns = mocksIn(file)
    .flatMap(factoryOf)
    .flatMap(({ properties }) => properties);
  for (const property of standIns) {
    const [method, value] = [
      METHODS.get(keyOf(property) ?? ''),
      is(property, 'ObjectProperty') ? stringOf(property.value) : undefined,
    ];
    for (const literal of method && value && value !== method ? file.match('StringLiteral', { value }) : [])
      if (method && parentOf(literal) !== property) file.replace(literal, file.quote(method));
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

/** The uses of the first argument that a spy is given. */
function keysIn({ implementations, recorded, assertions }: Spy): Node[] {
  const expected = [...assertions].flatMap(({ arguments: given }) => given.slice(-2, -1));
  return [
    ...[...implementations].flatMap((fn) => usesOfTarget(parametersOf(fn)[0])),
    ...recorded.flatMap(({ node }) => {
      const member = memberOn(node);
      return is(node, 'ArrayPattern')
        ? usesOfTarget(node.elements[0])
        : member && keyOf(member) === '0'
          ? usesOf(member)
          : [];
    }),
    ...expected,
  ];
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
