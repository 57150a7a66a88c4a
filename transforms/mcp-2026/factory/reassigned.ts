import type * as t from '@babel/types';
import { startOf } from '../../kit/edits.js';
import { is, type Node, parentOf, unwrap, userOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { awaits, blockOf, isInside, siblingsOf, soleStatement, statementOf } from '../../kit/js/syntax/statements.js';
import { writesTo } from '../../kit/js/syntax/variables.js';
import { fileAndLineOf, noFactory } from '../entries/refusal.js';
import { blockCode, moveStatements } from '../rewrite/move.js';
import { outerNamesIn } from '../syntax/bindings.js';
import { type Factory, type FactoryNeed, repeatableEffectsOf, strayUse } from './contract.js';
import { givesNewServer } from './fresh.js';
import { checkMovable } from './movable.js';
import { makeOptional } from './print.js';
import { configures } from './slice.js';
import { roleOf } from './uses.js';

/** `let server;` is given its value beside the `connect()`. On stdio, it can go on holding the one that is in use. */
export function reassignedFactory(need: FactoryNeed, id: t.Identifier): Factory {
  const [write, second] = writesTo(id);
  const assignment = write && userOf(write);
  const start = assignment && soleStatement(assignment);
  const beside = start && parentOf(start) === blockOf(need.server) && is(unwrap(need.server), 'Identifier');
  if (second || !beside || need.lifetime !== 'connection' || !is(assignment, 'AssignmentExpression'))
    throw noFactory(
      `\`${id.name}\` is assigned apart from its declaration (${fileAndLineOf(second ?? write ?? id)}), so other code may rely on that one instance`,
    );
  if (assignment.operator !== '=' || !givesNewServer(assignment.right, [start]))
    throw noFactory(`It cannot be shown that ${fileAndLineOf(assignment)} builds a new server each time`);

  const uses = referencesTo(id);
  const between = (statement: Node): boolean =>
    startOf(statement) > startOf(start) && statement !== statementOf(need.server);
  const code = [start, ...siblingsOf(start).filter((statement) => between(statement) && configures(statement, uses))];
  const outside = uses.filter((use) => !isInside(use, [...code, ...need.released]));
  const stray = outside.find((use) => roleOf(use) !== 'signals' && !is(userOf(use), 'IfStatement'));
  if (stray) throw strayUse(stray);
  checkMovable(code.slice(1), need.server, true);
  const effects = repeatableEffectsOf(code, need);

  const file = fileOf(id);
  return {
    outerNames: outerNamesIn(code),
    code,
    effects,
    print(context, indent) {
      for (const use of outside) makeOptional(context, use);
      const lines = [
        ...moveStatements(context, code, indent + file.style.indent),
        `return ${id.name}${file.style.semicolon}`,
      ];
      return [awaits(code) ? 'async ' : '', '() => ', blockCode(file, indent, lines)];
    },
  };
}
