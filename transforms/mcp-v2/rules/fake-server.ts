import { startOf } from '../../kit/edits.js';
import { renameMember } from '../../kit/lists.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp, perProject, type SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  append,
  type Call,
  CLASSES,
  calleeName,
  is,
  isMember,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  parentOf,
  receiverOf,
  stringOf,
  wrapped,
} from '../../kit/syntax.js';
import { argumentRoles } from '../../mcp/registration.js';
import { mocksIn } from '../doubles/mocks.js';
import { type Layout, moveBindings, moveExpectations, moveIndex } from '../doubles/positions.js';
import { ignoresPositions, isSpiedOn, isTypedAs, type Spy, spyOn } from '../doubles/spies.js';
import { namesInTypes } from '../doubles/types.js';
import { usesOfTarget } from '../doubles/uses.js';
import { callsTo, detachedUses, isMixed } from '../sdk.js';
import { NEW_NAMES } from './register.js';

export const fakeServer = defineRule({
  id: 'mcp-v2/fake-server',
  title: "A test's fake server follows the calls that it gets",
  why: 'The tested code now calls `registerTool(name, config, callback)`. A stand-in needs that name, and what reads its recorded calls needs the new positions.',
  before: 'const server = { tool: vi.fn() };\nconst [, , , handler] = server.tool.mock.calls[0];',
  after: 'const server = { registerTool: vi.fn() };\nconst [, , handler] = server.registerTool.mock.calls[0];',
  run(file) {
    if (!isTestFile(file.path)) return;
    const { graph } = file.project;
    const reached = graph.withImports(graph.withImporters([file.path]));
    for (const [method, renamed] of NEW_NAMES) {
      const calls = registrations(file.project).filter(
        (call) => calleeName(call) === method && reached.has(fileOf(call).path),
      );
      if (calls.length === 0) {
        const use = detachedUses(file, ['McpServer'], method).find((node) => !isSpiedOn(node));
        if (use)
          file.followUp(
            use,
            'blocker',
            `v2 has no \`${method}()\`. Use \`${renamed}\`, here and in the rest of the file.`,
          );
        continue;
      }
      const isOwner = ownerTest(file, calls);
      const spy = spyOn(file, method, isOwner);
      const twin = spyOn(file, renamed, isOwner);
      if (spy.names.some((name) => siblingsOf(name).some((sibling) => twin.names.includes(sibling)))) {
        reportTwins(spy, twin, renamed);
        continue;
      }
      for (const name of spy.names.length > 0 ? [...spy.names, ...namesInTypes(file, method)] : [])
        rename(name, renamed);
      const [left] = movePositions(spy, calls);
      if (!left) continue;
      const message = `The tested code now calls \`${renamed}(name, config, callback)\`. Make this stand-in, and whatever else in the file reads its arguments by position, expect that.`;
      file.followUp(left, 'blocker', message);
    }
  },
});

const registrations = perProject((project) =>
  project.moving
    .flatMap((file) => callsTo(file, ['McpServer'], ...NEW_NAMES.keys()))
    .filter((call) => !isMixed(receiverOf(call) ?? call)),
);

function layoutOf(call: Call): Layout {
  const method = calleeName(call);
  if (method === 'resource') return ['name', 'uri', ...(call.arguments.length > 3 ? ['metadata'] : []), 'callback'];
  const schema = method === 'tool' ? 'inputSchema' : 'argsSchema';
  const roles = argumentRoles(call) ?? call.arguments.slice(2).map(() => 'opaque');
  return ['name', ...roles.map((role) => (role === 'shape' ? schema : role)), 'callback'];
}

/** Whether a node is, or holds, something that these calls may be made on. */
function ownerTest(file: SourceFile, calls: readonly Call[]): (node: Node) => boolean {
  const { flow } = file.project;
  const madeBy = (node: Node): Node[] =>
    flow.sources(node).flatMap((value) => (value.kind === 'written' || value.kind === 'instance' ? [value.node] : []));
  const isMocked = (node: Node): boolean =>
    mocksIn(file).some(({ call, specifier }) => specifier.includes('server/mcp') && ancestorsOf(node).includes(call));
  const fakes = new Set([
    ...calls.flatMap((call) => madeBy(receiverOf(call) ?? call)),
    ...file
      .find('ObjectExpression', ...CLASSES)
      .filter((node) => isMocked(node) || isTypedAs(wrapped(node), ['McpServer'])),
  ]);
  // What a mocked constructor returns is often declared outside the factory.
  for (const name of file.find('Identifier').filter(isMocked)) for (const node of madeBy(name)) fakes.add(node);
  const hasFake = mocksIn(file).length > 0 || [...fakes].some((node) => fileOf(node) === file);
  return (node) => {
    if (fakes.has(node) || isTypedAs(node, ['McpServer']) || madeBy(node).some((made) => fakes.has(made))) return true;
    // `(app as any).server.tool.mock` can only be the spy.
    return hasFake && isSpiedOn(memberOn(node)) && madeBy(node).length === 0;
  };
}

/** A fake that has both methods now gets every call on the new one. */
function reportTwins(old: Spy, twin: Spy, renamed: string): void {
  const [inspected] = [...old.assertions, ...old.recorded.map(({ node }) => node), ...old.unknown];
  const [implementation] = old.implementations;
  const place = inspected ?? implementation ?? old.names.find(isMember);
  const message = `This is no longer called: the calls that it got now go to \`${renamed}(name, config, callback)\`. Look for them there.`;
  if (place) followUp(place, inspected || twin.implementations.size === 0 ? 'blocker' : 'check', message);
}

function siblingsOf(name: Node): Node[] {
  const holder = isMember(name) ? undefined : parentOf(name);
  return is(holder, 'ObjectExpression') ? holder.properties : is(holder, 'ClassBody') ? holder.body : [];
}

function rename(name: Node, renamed: string): void {
  const file = fileOf(name);
  if (isMember(name)) renameMember(name, renamed);
  else if (stringOf(name)) file.replace(name, file.quote(renamed));
  else if (is(name, 'ObjectProperty') && name.shorthand) file.insert(startOf(name), `${renamed}: `);
  else if ('key' in name) file.replace(name.key, renamed);
}

/** Returns the uses that could not be moved. */
function movePositions(spy: Spy, calls: readonly Call[]): Node[] {
  const all = calls.map((call) => ({
    name: fileOf(call).project.flow.string(call.arguments[0] ?? call),
    layout: layoutOf(call),
  }));
  const layoutsOf = (names: readonly (string | undefined)[]): Layout[] => {
    const known = names.every((name) => name !== undefined && all.some((found) => found.name === name));
    return all.filter(({ name }) => !known || names.includes(name)).map(({ layout }) => layout);
  };
  const names = new Map<Node, (string | undefined)[]>();
  for (const { node, name } of spy.recorded) append(names, node, name);

  const left = [...spy.unknown];
  for (const fn of spy.implementations) {
    const parameters = parametersOf(fn);
    const rest = parameters.at(-1);
    if (is(rest, 'RestElement') && parameters.length <= 2) {
      // Only a list of all the arguments has the usual positions.
      const uses = usesOfTarget(rest.argument);
      if (parameters.length === 1) for (const use of uses) append(names, use, undefined);
      else left.push(...uses.filter((use) => !ignoresPositions(use)));
    } else if (!moveBindings(fn, parameters, layoutsOf([undefined]))) left.push(fn);
  }
  for (const [node, given] of names) {
    const member = memberOn(node);
    const moved = is(node, 'ArrayPattern')
      ? moveBindings(node, node.elements, layoutsOf(given))
      : member && /^\d+$/.test(keyOf(member) ?? '')
        ? moveIndex(member, layoutsOf(given))
        : ignoresPositions(node);
    if (!moved) left.push(node);
  }
  for (const matcher of spy.assertions) {
    const [name] = matcher.arguments.filter((argument) => !is(argument, 'NumericLiteral'));
    if (!moveExpectations(matcher, layoutsOf([name && fileOf(name).project.flow.string(name)]))) left.push(matcher);
  }
  return left.toSorted((a, b) => startOf(a) - startOf(b));
}
