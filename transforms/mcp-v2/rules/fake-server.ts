import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { renameKey } from '../../kit/js/rewrite/expressions.js';
import { removalOf, removeItems } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  ancestorsOf,
  type Call,
  CLASSES,
  calleeName,
  is,
  isMember,
  memberOn,
  type Node,
  parentOf,
  receiverOf,
  wrapped,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { mocksIn } from '../doubles/mocks.js';
import { namesInTypes } from '../doubles/names-in-types.js';
import { movePositions } from '../doubles/recorded-calls.js';
import { type Spy, spyOn } from '../doubles/spies.js';
import { isSpiedOn } from '../doubles/spy-uses.js';
import { filesServedBy } from '../doubles/tested-files.js';
import { REGISTER_METHODS } from '../handlers/register-methods.js';
import { isMixed, v1 } from '../sdk.js';

export const fakeServer = defineRule({
  id: 'mcp-v2/fake-server',
  title: "A test's fake server follows the calls that it gets",
  why: 'The tested code now calls `registerTool(name, config, callback)`. A stand-in needs that name, and what reads its recorded calls needs the new positions.',
  before: 'const server = { tool: vi.fn() };\nconst [, , , handler] = server.tool.mock.calls[0];',
  after: 'const server = { registerTool: vi.fn() };\nconst [, , handler] = server.registerTool.mock.calls[0];',
  run(file, context) {
    if (!isTestFile(file.path)) return;
    const reached = filesServedBy(file);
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
      const doubled = twin.names.filter((name) => membersBeside(name).some((sibling) => spy.names.includes(sibling)));
      if (doubled.length > 0 && isIdle(spy)) continue;
      if (doubled.length > 0 && !(isIdle(twin) && twin.names.length === doubled.length)) {
        reportBypassedSpy(context, spy, twin, renamed);
        continue;
      }
      // The stand-in that the test looks at takes the place of the one that it never did.
      for (const name of doubled) removeMember(context, name);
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

const inspectionsOf = ({ assertions, recorded, unknown }: Spy): Node[] => [
  ...assertions,
  ...recorded.map(({ node }) => node),
  ...unknown,
];

const isIdle = (spy: Spy): boolean =>
  inspectionsOf(spy).length === 0 &&
  !spy.names.some(isMember) &&
  [...spy.implementations].every(({ body }) => is(body, 'BlockStatement') && body.body.length === 0);

function removeMember(context: RuleContext, member: Node): void {
  if (is(parentOf(member), 'ClassBody')) context.edit(...removalOf(fileOf(member), member));
  else removeItems(context, member);
}

/** A fake that has both methods now gets every call on the new one, which is no matter where both only record. */
function reportBypassedSpy(context: RuleContext, old: Spy, twin: Spy, renamed: string): void {
  const [implementation] = twin.implementations.size === 0 ? old.implementations : [];
  const place = inspectionsOf(old)[0] ?? implementation ?? old.names.find(isSpiedOn);
  const message = `This is no longer called: the calls that it got now go to \`${renamed}(name, config, callback)\`. Look for them there.`;
  if (place) context.report(place, 'blocker', message);
}

function membersBeside(name: Node): Node[] {
  const holder = isMember(name) ? undefined : parentOf(name);
  if (is(holder, 'ObjectExpression')) return holder.properties;
  return is(holder, 'ClassBody') ? holder.body : [];
}
