import {
  catchClausesOf,
  caughtBy,
  codeThatThrowsOutOf,
  handlerOf,
  swallows,
} from '../../kit/php/analysis/exceptions.js';
import type { PhpProject } from '../../kit/php/project.js';
import { definePhpRule } from '../../kit/php/rule.js';
import { classesInType, referenceTo } from '../../kit/php/syntax/names.js';
import {
  argumentsOf,
  closest,
  descendants,
  field,
  is,
  nameOf,
  parametersOf,
  STRINGS,
  sameName,
} from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { commonTransport, isRequest, transportOf } from '../analysis/transports.js';
import { MCP_ERROR } from '../sdk.js';

const CHANGE = 'Over HTTP, a JSON-RPC error is now an `McpError`, which is no `RuntimeException`';

export const httpErrorCatch = definePhpRule({
  id: 'mcp-php-v2/http-error-catch',
  title: 'Catches around HTTP requests also take `McpError`',
  why: 'Over HTTP, v1 turned a JSON-RPC error into a `RuntimeException` that began "Critical MCP error:". v2 throws `McpError`, as stdio always did, and the old catch misses it. `RuntimeException` stays in the catch, because network faults and timeouts still use it.',
  before: 'try {\n    $session->callTool($name);\n} catch (\\RuntimeException $e) {\n    return null;\n}',
  after:
    'try {\n    $session->callTool($name);\n} catch (\\RuntimeException | \\Mcp\\Shared\\McpError $e) {\n    return null;\n}',
  runOnProject(project, context) {
    for (const text of project.find(...STRINGS).filter(readsOldPrefix)) {
      context.report(
        text,
        'check',
        `${CHANGE}, and its message no longer begins "Critical MCP error". Catch \`McpError\` and read \`$e->error\`.`,
      );
    }
    for (const attempt of project.find('try_statement')) {
      const clause = clauseThatMissesMcpError(project, attempt);
      const types = field(clause, 'type');
      if (!clause || !types || descendants(clause).some(readsOldPrefix)) continue;

      const code = codeThatThrowsOutOf(
        field(attempt, 'body'),
        project,
        (inner) => inner !== attempt && swallowsInEitherVersion(project, inner),
      );
      const requests = code.filter((node) => isRequest(project, node));
      const transport = commonTransport(requests.map((request) => transportOf(project, request)));
      if (requests.length === 0 || transport === 'stdio') continue;

      const doubt =
        transport === 'http'
          ? doubtAboutWidening(project, clause, code)
          : 'If this session uses HTTP, add `McpError` to this catch.';
      if (doubt) {
        context.report(clause, 'check', `${CHANGE}. ${doubt}`);
        continue;
      }
      const bar = /\s*\|\s*/.exec(types.text)?.[0] ?? ' | ';
      context.count(clause).edit(types, [types, bar, referenceTo(MCP_ERROR, clause)]);
    }
  },
});

const readsOldPrefix = (node: PhpNode): boolean => is(node, ...STRINGS) && /Critical MCP error/i.test(node.text);

/** The clause that took an HTTP error in v1 and no longer does, unless the `try` already provides for `McpError`. */
function clauseThatMissesMcpError({ declarations }: PhpProject, attempt: PhpNode): PhpNode | undefined {
  const caught = catchClausesOf(attempt).flatMap(caughtBy);
  if (caught.some((name) => sameName(name, MCP_ERROR))) return undefined;
  const before = handlerOf(attempt, declarations.lineage('RuntimeException'));
  return before === handlerOf(attempt, declarations.lineage(MCP_ERROR)) ? undefined : before;
}

/** Whether an inner `try` deals with the error itself, in either version. */
function swallowsInEitherVersion({ declarations }: PhpProject, attempt: PhpNode): boolean {
  return swallows(attempt, [...declarations.lineage('RuntimeException'), ...declarations.lineage(MCP_ERROR)]);
}

function doubtAboutWidening(project: PhpProject, clause: PhpNode, code: readonly PhpNode[]): string | undefined {
  if (clause.parent && handlerOf(clause.parent, project.declarations.lineage(MCP_ERROR))) {
    return 'A later catch of this `try` now takes it. Add `McpError` here if it should still be handled here.';
  }
  if (code.some((node) => is(node, 'throw_expression') && project.isInstance(node.children[0], MCP_ERROR))) {
    return 'Add `McpError` to this catch, minding that the `try` also throws one of its own.';
  }
  const uses = descendants(field(clause, 'body')).filter(
    (node) => is(node, 'variable_name') && node.text === nameOf(clause),
  );
  return uses.some((use) => mayNeedRuntimeException(project, use))
    ? 'Add `McpError` to this catch, and to the types of the code that it hands the exception to.'
    : undefined;
}

function mayNeedRuntimeException(project: PhpProject, use: PhpNode): boolean {
  const namesRuntimeException = (type: PhpNode | undefined): boolean =>
    classesInType(type).some((name) => sameName(name, 'RuntimeException'));
  const { parent } = use;
  if (is(parent, 'return_statement'))
    return namesRuntimeException(field(closest(use, 'method_declaration', 'function_definition'), 'return_type'));
  if (is(parent, 'assignment_expression'))
    return project.isInstance(field(parent, 'left'), 'RuntimeException') && !is(field(parent, 'left'), 'variable_name');
  const call = is(parent, 'argument') ? parent?.parent?.parent : undefined;
  if (!call || !parent) return false;
  const callees = is(call, 'object_creation_expression')
    ? project.classesOf(call).flatMap((name) => project.declarations.method(name, '__construct') ?? [])
    : project.calleesOf(call);
  return callees.some((callee) => {
    const parameters = parametersOf(callee);
    const named = parameters.find((parameter) => nameOf(parameter) === `$${nameOf(parent)}`);
    return namesRuntimeException(field(named ?? parameters[argumentsOf(call).indexOf(parent)], 'type'));
  });
}
