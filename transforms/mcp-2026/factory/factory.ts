import { fileOf } from '../../kit/source-file.js';
import { is, isMember } from '../../kit/syntax.js';
import { awaited, bindingOf, declaratorOf, freeIn, functionOf, rootOf, writesTo } from '../code/blocks.js';
import { copied, moved } from '../code/move.js';
import { noFactory } from '../refusal.js';
import { effectsOf } from './effects.js';
import { fieldFactory } from './field.js';
import { isFresh } from './fresh.js';
import { checkRepeatable, type Factory, keysOf, type Need } from './need.js';
import { parameterFactory } from './parameter.js';
import { arrowFor } from './print.js';
import { reassignedFactory } from './reassigned.js';
import { isImported } from './uses.js';
import { variableFactory } from './variable.js';

/** Proves that a function can build, on each call, a new server like the one that an entry connects. */
export function planFactory(need: Need): Factory {
  const { server } = need;
  if (isFresh(server, [server], keysOf(need))) return expressionFactory(need);
  const root = rootOf(server);
  const id = bindingOf(root);
  if (need.via && (!id || !declaratorOf(id) || writesTo(id).length > 0))
    throw noFactory('It cannot be shown where the object that holds this server is built');
  if (is(root, 'ThisExpression') && isMember(awaited(server))) return fieldFactory(need);
  if (id && functionOf(id)?.params.includes(id)) return parameterFactory(need, id, planFactory);
  if (id && writesTo(id).length > 0) return reassignedFactory(need, id);
  if (id && (declaratorOf(id) || isImported(id))) return variableFactory(need, id);
  throw noFactory('It cannot be shown where this server is built');
}

/** `createServer().connect(transport)`. */
function expressionFactory(need: Need): Factory {
  const { server, released } = need;
  const effects = effectsOf([server]);
  checkRepeatable(effects, need);
  const file = fileOf(server);
  const take = released.length > 0 ? moved : copied;
  return {
    needs: freeIn([server]),
    code: [server],
    effects,
    commit() {},
    print: (indent, place) => arrowFor(server, place, (node) => take(file, node, indent), need.via?.access),
  };
}
