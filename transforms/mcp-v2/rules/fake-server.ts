import { usesOfTarget } from '../../kit/js/analysis/forward-uses.js';
import { sourcesOf, stringHeldBy } from '../../kit/js/analysis/origins.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { renameKey } from '../../kit/js/rewrite/expressions.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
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
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { bySourceOrder } from '../../kit/js/syntax/statements.js';
import { argumentRoles } from '../../mcp/registration.js';
import { type Layout, moveBindings, moveExpectations, moveIndex } from '../doubles/argument-positions.js';
import { mocksIn } from '../doubles/mocks.js';
import { namesInTypes } from '../doubles/names-in-types.js';
import { ignoresPositions, isSpiedOn, type Spy, spyOn } from '../doubles/spies.js';
import { configKeyOf, REGISTER_METHODS } from '../handlers/register-methods.js';
import { isMixed, v1 } from '../sdk.js';

export const fakeServer = defineRule({
  id: 'mcp-v2/fake-server',
  title: "A test's fake server follows the calls that it gets",
  why: 'The tested code now calls `registerTool(name, config, callback)`. A stand-in needs that name, and what reads its recorded calls needs the new positions.',
  before: 'const server = { tool: vi.fn() };\nconst [, , , handler] = server.tool.mock.calls[0];',
  after: 'const server = { registerTool: vi.fn() };\nconst [, , handler] = server.registerTool.mock.calls[0];',
  run(file, context) {
    if (!isTestFile(file.path)) return;
    const reached = file.project.graph.linkedTo([file.path]);
    for (const [method, renamed] of REGISTER_METHODS) {
      const calls = registrations(file.project).filter(
        (call) => calleeName(call) === method && reached.has(fileOf(call).path),
      );
      if (calls.length === 0) {
        const use = v1.detachedUses(file, ['McpServer'], method).find((node) => !isSpiedOn(node));
        if (use)
          context.report(
            use,
            'blocker',
            `v2 has no \`${method}()\`. Use \`${renamed}\`, here and in the rest of the file.`,
          );
        continue;
      }
      const isOwner = ownerTest(file, calls);
      const spy = spyOn(file, method, isOwner);
      const twin = spyOn(file, renamed, isOwner);
      if (spy.names.some((name) => membersBeside(name).some((sibling) => twin.names.includes(sibling)))) {
        reportBypassedSpy(context, spy, twin, renamed);
        continue;
      }
      for (const name of spy.names.length > 0 ? [...spy.names, ...namesInTypes(file, method)] : [])
        renameKey(context, name, renamed);
      const [left] = movePositions(context, spy, calls);
      if (!left) continue;
      const message = `The tested code now calls \`${renamed}(name, config, callback)\`. Make this stand-in, and whatever else in the file reads its arguments by position, expect that.`;
      context.report(left, 'blocker', message);
    }
  },
});

const registrations = perProject((project) =>
  project.moving
    .flatMap((file) => v1.callsTo(file, ['McpServer'], ...REGISTER_METHODS.keys()))
    .filter((call) => !isMixed(receiverOf(call) ?? call)),
);

function layoutOf(call: Call): Layout {
  const method = calleeName(call);
  if (method === 'resource') return ['name', 'uri', ...(call.arguments.length > 3 ? ['metadata'] : []), 'callback'];
  const roles = argumentRoles(call) ?? call.arguments.slice(2).map(() => 'opaque');
  return ['name', ...roles.map((role) => configKeyOf(role, method)), 'callback'];
}

/** Whether a node is, or holds, something that these calls may be made on. */
function ownerTest(file: SourceFile, calls: readonly Call[]): (node: Node) => boolean {
  const madeBy = (node: Node): Node[] =>
    sourcesOf(node).flatMap((value) => (value.kind === 'written' || value.kind === 'instance' ? [value.node] : []));
  const isMocked = (node: Node): boolean =>
    mocksIn(file).some(({ call, specifier }) => specifier.includes('server/mcp') && ancestorsOf(node).includes(call));
  const fakes = new Set([
    ...calls.flatMap((call) => madeBy(receiverOf(call) ?? call)),
    ...file
      .find('ObjectExpression', ...CLASSES)
      .filter((node) => isMocked(node) || v1.isTracedTo(wrapped(node), 'McpServer')),
  ]);
  // What a mocked constructor returns is often declared outside the factory.
  for (const name of file.find('Identifier').filter(isMocked)) for (const node of madeBy(name)) fakes.add(node);
  const hasFake = mocksIn(file).length > 0 || [...fakes].some((node) => fileOf(node) === file);
  return (node) => {
    if (fakes.has(node) || v1.isTracedTo(node, 'McpServer') || madeBy(node).some((made) => fakes.has(made)))
      return true;
    // `(app as any).server.tool.mock` can only be the spy.
    return hasFake && isSpiedOn(memberOn(node)) && madeBy(node).length === 0;
  };
}

/** A fake that has both methods now gets every call on the new one. */
function reportBypassedSpy(context: RuleContext, old: Spy, twin: Spy, renamed: string): void {
  const [inspected] = [...old.assertions, ...old.recorded.map(({ node }) => node), ...old.unknown];
  const [implementation] = old.implementations;
  const place = inspected ?? implementation ?? old.names.find(isMember);
  const message = `This is no longer called: the calls that it got now go to \`${renamed}(name, config, callback)\`. Look for them there.`;
  if (place) context.report(place, inspected || twin.implementations.size === 0 ? 'blocker' : 'check', message);
}

function membersBeside(name: Node): Node[] {
  const holder = isMember(name) ? undefined : parentOf(name);
  if (is(holder, 'ObjectExpression')) return holder.properties;
  return is(holder, 'ClassBody') ? holder.body : [];
}

/** Returns the uses that could not be moved. */
function movePositions(context: RuleContext, spy: Spy, calls: readonly Call[]): Node[] {
  const all = calls.map((call) => ({ name: stringHeldBy(call.arguments[0]), layout: layoutOf(call) }));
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
    } else if (!moveBindings(context, fn, parameters, layoutsOf([undefined]))) left.push(fn);
  }
  for (const [node, given] of names) if (!moveRecordedUse(context, node, layoutsOf(given))) left.push(node);
  for (const matcher of spy.assertions) {
    const [name] = matcher.arguments.filter((argument) => !is(argument, 'NumericLiteral'));
    if (!moveExpectations(context, matcher, layoutsOf([stringHeldBy(name)]))) left.push(matcher);
  }
  return left.toSorted(bySourceOrder);
}

/** One use of a recorded call's arguments. False where it could not be moved. */
function moveRecordedUse(context: RuleContext, use: Node, layouts: readonly Layout[]): boolean {
  if (is(use, 'ArrayPattern')) return moveBindings(context, use, use.elements, layouts);
  const member = memberOn(use);
  return member && /^\d+$/.test(keyOf(member) ?? '') ? moveIndex(context, member, layouts) : ignoresPositions(use);
}
