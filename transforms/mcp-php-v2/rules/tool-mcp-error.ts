import { join } from '../../kit/edits.js';
import { catchClausesOf, codeThatThrowsOutOf, swallows, triesAround } from '../../kit/php/analysis/exceptions.js';
import type { PhpProject } from '../../kit/php/project.js';
import { commentsIn } from '../../kit/php/rewrite/remove.js';
import { definePhpRule, type PhpRuleContext } from '../../kit/php/rule.js';
import { classNamed, referenceTo } from '../../kit/php/syntax/names.js';
import {
  argumentsOf,
  CLOSURES,
  closest,
  FUNCTIONS,
  field,
  hasSpread,
  is,
  isNull,
  sameName,
  unwrap,
  valueFor,
} from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { occurrencesOf } from '../../kit/php/syntax/variables.js';
import { callbacksOf } from '../analysis/callbacks.js';
import { isRequest, transportOf } from '../analysis/transports.js';
import { MCP_ERROR, MCP_SERVER, SERVER_EXCEPTION } from '../sdk.js';

const CHANGE =
  'An `McpError` that leaves a tool is now a JSON-RPC error, which the model does not get to read, and no longer an `isError` result.';

export const toolMcpError = definePhpRule({
  id: 'mcp-php-v2/tool-mcp-error',
  title: 'Tools throw `RuntimeException`, so that the model still reads the error',
  why: `${CHANGE} Any other exception still becomes an \`isError\` result with its message.`,
  before: "throw new McpError(new ErrorData(-32602, 'No such city'));",
  after: "throw new \\RuntimeException('No such city', -32602);",
  runOnProject(project, context) {
    for (const registration of project.calls(MCP_SERVER, 'tool')) {
      for (const callback of callbacksOf(project, registration)) {
        const isDirect = (node: PhpNode): boolean => closest(node, ...FUNCTIONS) === callback;
        // A throw under a `try` of the callback itself is worth a look even when a catch there takes it.
        const stops = (attempt: PhpNode, node: PhpNode): boolean =>
          !(is(node, 'throw_expression') && isDirect(node)) && staysInTool(project, attempt, node);
        for (const node of codeThatThrowsOutOf(field(callback, 'body'), project, stops)) {
          if (isRequest(project, node)) {
            context.report(
              node,
              'check',
              `${CHANGE} This request throws one when the other server refuses it: catch it and throw a \`RuntimeException\`.`,
            );
          }
          if (!throwsToolError(project, node)) continue;
          const unguarded = triesAround(node).every((attempt) => catchClausesOf(attempt).length === 0);
          if (!(isDirect(node) && unguarded && isOnlyUsedAsTool(registration, callback) && rewriteThrow(context, node)))
            context.report(
              node,
              'check',
              `${CHANGE} If this one can leave the tool and is meant for the model, throw a \`RuntimeException\`.`,
            );
        }
      }
    }
  },
});

/** `McpServerException` was a protocol error in v1 too. */
function throwsToolError(project: PhpProject, node: PhpNode): boolean {
  const { isA } = project.declarations;
  const thrown = unwrap(node.children[0]);
  if (!is(node, 'throw_expression') || !thrown) return false;
  const classes = is(thrown, 'scoped_call_expression') ? project.receiverOf(thrown) : project.classesOf(thrown);
  return classes.some((name) => isA(name, MCP_ERROR) && !isA(name, SERVER_EXCEPTION));
}

/** Around an HTTP request, a catch of `RuntimeException` is `http-error-catch`'s to widen or report. */
function staysInTool(project: PhpProject, attempt: PhpNode, node: PhpNode): boolean {
  const overHttp = isRequest(project, node) && transportOf(project, node) === 'http';
  return swallows(attempt, [...project.declarations.lineage(MCP_ERROR), ...(overHttp ? ['runtimeexception'] : [])]);
}

/** A named function, or a closure that is also used elsewhere, may have callers that want the `McpError`. */
function isOnlyUsedAsTool(registration: PhpNode, callback: PhpNode): boolean {
  const passed = valueFor(registration, 'callback', 2);
  if (!passed || !is(callback, ...CLOSURES)) return false;
  if (passed === callback) return true;
  const places = is(passed, 'variable_name') ? occurrencesOf(passed) : [];
  return places.length === 2 && places.some((place) => place.parent === callback.parent);
}

/** Rewrites `throw new McpError(new ErrorData(code, message))`, and says whether it had that form. */
function rewriteThrow(context: PhpRuleContext, thrown: PhpNode): boolean {
  const error = creationOf(thrown.children[0], MCP_ERROR);
  const data = error && creationOf(valueFor(error, 'error', 0), 'Mcp\\Shared\\ErrorData');
  if (!error || !data) return false;
  const [code, message, extra] = [valueFor(data, 'code', 0), valueFor(data, 'message', 1), valueFor(data, 'data', 2)];
  if (!code || !message || (extra && !isNull(extra)) || /-32042|URL_ELICITATION_REQUIRED/.test(code.text)) return false;

  const kept = [message, code, valueFor(error, 'previous', 1)].filter((value) => value !== undefined);
  if (commentsIn(error).length > kept.flatMap(commentsIn).length) return false;
  // Arguments that stood one to a line stay so, at the depth of the outermost list that was broken.
  const broken = [error, data].find((call) =>
    /\(\s*\n/.test(call.file.text.slice(call.start, argumentsOf(call)[0]?.start)),
  );
  const [first, last] = broken ? [argumentsOf(broken)[0], argumentsOf(broken).at(-1)] : [];
  const lead = broken ? (/\s*$/.exec(broken.file.text.slice(broken.start, first?.start))?.[0] ?? '') : '';
  const close = broken ? broken.file.text.slice(last?.end, broken.end) : ')';
  context.edit(error, [`new ${referenceTo('RuntimeException', error)}(${lead}`, join(kept, `,${lead || ' '}`), close]);
  return true;
}

function creationOf(value: PhpNode | undefined, className: string): PhpNode | undefined {
  const node = unwrap(value);
  const exact = node && is(node, 'object_creation_expression') && sameName(classNamed(node.children[0]), className);
  return exact && !hasSpread(node) ? node : undefined;
}
