import { resolved } from '../../kit/js/analysis/bindings.js';
import { functionsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import { ownerOf, shippedCalls, shippedFiles } from '../../kit/js/project/packages.js';
import { conditionsOn } from '../../kit/js/syntax/conditions.js';
import {
  ancestorsOf,
  type Call,
  calleeName,
  is,
  isMember,
  isUndefined,
  keyOf,
  type Node,
  receiverOf,
  unwrap,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perFile, perProject } from '../../kit/js/syntax/source-file.js';
import { predates } from '../releases.js';
import { constructorCalls } from './constructions.js';
import { mayHold, trailOf } from './lifetimes.js';

export const NODE_HTTP = 'StreamableHTTPServerTransport';
export const WEB_HTTP = 'WebStandardStreamableHTTPServerTransport';

const handleCalls = perProject((project): Call[] =>
  shippedCalls(project).filter((call) => calleeName(call) === 'handleRequest'),
);

/** The calls that give a transport its requests. */
export const requestsTo = (transport: Call): Call[] =>
  handleCalls(fileOf(transport).project).filter((call) => mayHold(receiverOf(call), transport));

/** Whether an HTTP transport read bodies of any size. The limit applies only to one that it is left to read. */
export function liftsBodyLimit(transport: Call): boolean {
  const file = fileOf(transport);
  const isWeb = constructorCalls(file, WEB_HTTP).includes(transport);
  if (!predates(file, 'bodyLimit') || (!isWeb && predates(file, 'unlimitedNodeBody'))) return false;
  const posts = requestsTo(transport).filter((call) => !isInBodilessRoute(call));
  const bodyOf = ({ arguments: given }: Call): Node | undefined => (isWeb ? valueAt(given[1], 'parsedBody') : given[2]);
  return posts.length === 0 || !posts.map(bodyOf).every(isParsed);
}

const bodilessHandlers = perProject((project): Node[] => {
  const routed = (verbs: RegExp): Node[] =>
    shippedCalls(project).flatMap((call) =>
      verbs.test(calleeName(call) ?? '') ? call.arguments.flatMap(functionsOf) : [],
    );
  const posted = routed(/^(post|all|use)$/);
  return routed(/^(get|delete)$/).filter((handler) => !posted.includes(handler));
});

/** GET and DELETE bring no body. */
function isInBodilessRoute(call: Call): boolean {
  const file = fileOf(call);
  const { roots } = trailOf(call);
  const isForVerb = [call, ...ancestorsOf(call)]
    .flatMap(conditionsOn)
    .some(({ test, holds }) => holds && /^([\w.]+ ===? ['"](GET|DELETE)['"]( \|\| |$))+$/.test(file.textOf(test)));
  return isForVerb || (roots.length > 0 && roots.every((root) => bodilessHandlers(file.project).includes(root)));
}

function isParsed(body: Node | undefined): boolean {
  if (!body || isUndefined(body)) return false;
  const value = unwrap(resolved(body));
  if (isMember(value) && keyOf(value) === 'body') return parsesJson(fileOf(body));
  return !is(value, 'ConditionalExpression');
}

/** Without a parser in front, Express leaves `req.body` undefined. */
const parsesJson = perFile(({ project, path }): boolean =>
  shippedFiles(project).some(
    (file) =>
      ownerOf(project, file.path) === ownerOf(project, path) &&
      file.calls.some(({ callee }) =>
        sourcesOf(callee).some(
          (value) =>
            value.kind === 'external' &&
            /^((express|body-parser) (default\.)?json|fastify .*|.* createMcpExpressApp)$/.test(
              `${value.specifier} ${value.path}`,
            ),
        ),
      ),
  ),
);
