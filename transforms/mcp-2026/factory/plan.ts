import { rootOf, unwrapAwait } from '../../kit/js/syntax/chains.js';
import { is, isMember } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { bindingOf, declaratorOf, writesTo } from '../../kit/js/syntax/variables.js';
import { noFactory } from '../entries/refusal.js';
import { copiedCode, movedCode } from '../rewrite/move.js';
import { outerNamesIn } from '../syntax/bindings.js';
import { type Factory, type FactoryNeed, repeatableEffectsOf, wrapperKeysOf } from './contract.js';
import { fieldFactory } from './field.js';
import { givesNewServer } from './fresh.js';
import { parameterFactory } from './parameter.js';
import { arrowFor } from './print.js';
import { reassignedFactory } from './reassigned.js';
import { isImported } from './uses.js';
import { variableFactory } from './variable.js';

/** Proves that a function can build, on each call, a new server like the one that an entry connects. */
export function planFactory(need: FactoryNeed): Factory {
  const { server } = need;
  if (givesNewServer(server, [server], wrapperKeysOf(need))) return expressionFactory(need);
  const root = rootOf(server);
  const id = bindingOf(root);
  if (need.via && (!id || !declaratorOf(id) || writesTo(id).length > 0))
    throw noFactory('It cannot be shown where the object that holds this server is built');
  if (is(root, 'ThisExpression') && isMember(unwrapAwait(server))) return fieldFactory(need);
  if (id && functionOf(id)?.params.includes(id)) return parameterFactory(need, id, planFactory);
  if (id && writesTo(id).length > 0) return reassignedFactory(need, id);
  if (id && (declaratorOf(id) || isImported(id))) return variableFactory(need, id);
  throw noFactory('It cannot be shown where this server is built');
}

/** `createServer().connect(transport)`. */
function expressionFactory(need: FactoryNeed): Factory {
  const { server, released } = need;
  const effects = repeatableEffectsOf([server], need);
  const file = fileOf(server);
  return {
    outerNames: outerNamesIn([server]),
    code: [server],
    effects,
    print: (context, indent, place) =>
      arrowFor(
        server,
        place,
        (node) => (released.length > 0 ? movedCode(context, file, node, indent) : copiedCode(file, node, indent)),
        need.via?.access,
      ),
  };
}
