import type * as t from '@babel/types';
import { startOf } from '../../kit/edits.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import { is, type Node, parentOf, unwrap, userOf } from '../../kit/syntax.js';
import { blockOf, freeIn, isInside, soleStatement, statementOf, statementsIn, writesTo } from '../code/blocks.js';
import { body, gather } from '../code/move.js';
import { noFactory, placeOf } from '../refusal.js';
import { effectsOf } from './effects.js';
import { isFresh } from './fresh.js';
import { checkMovable } from './movable.js';
import { checkRepeatable, type Factory, type Need } from './need.js';
import { awaits, makeOptional } from './print.js';
import { configures } from './slice.js';
import { roleOf } from './uses.js';

/** `let server;` is given its value beside the `connect()`. On stdio, it can go on holding the one that is in use. */
export function reassignedFactory(need: Need, id: t.Identifier): Factory {
  const [write, second] = writesTo(id);
  const assignment = write && userOf(write);
  const start = assignment && soleStatement(assignment);
  const beside = start && parentOf(start) === blockOf(need.server) && is(unwrap(need.server), 'Identifier');
  if (second || !beside || need.lifetime !== 'connection' || !is(assignment, 'AssignmentExpression'))
    throw noFactory(
      `\`${id.name}\` is assigned apart from its declaration (${placeOf(second ?? write ?? id)}), so other code may rely on that one instance`,
    );
  if (assignment.operator !== '=' || !isFresh(assignment.right, [start]))
    throw noFactory(`It cannot be shown that ${placeOf(assignment)} builds a new server each time`);

  const uses = referencesTo(id);
  const between = (statement: Node): boolean =>
    startOf(statement) > startOf(start) && statement !== statementOf(need.server);
  const code = [
    start,
    ...statementsIn(parentOf(start)).filter((statement) => between(statement) && configures(statement, uses)),
  ];
  const outside = uses.filter((use) => !isInside(use, [...code, ...need.released]));
  const stray = outside.find((use) => roleOf(use) !== 'signals' && !is(userOf(use), 'IfStatement'));
  if (stray) throw noFactory(`${placeOf(stray)} uses the server apart from the code that builds it`);
  checkMovable(code.slice(1), need.server, true);
  const effects = effectsOf(code);
  checkRepeatable(effects, need);

  const file = fileOf(id);
  return {
    needs: freeIn(code),
    code,
    effects,
    commit() {},
    print(indent) {
      for (const use of outside) makeOptional(use);
      const lines = [...gather(code, indent + file.style.indent), `return ${id.name}${file.style.semicolon}`];
      return [awaits(code) ? 'async ' : '', '() => ', body(file, indent, lines)];
    },
  };
}
