import { endOf, startOf } from '../../kit/edits.js';
import { is, isWritten, type Node, parentOf, within } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { awaits, functionOf, isInside, siblingsOf, statementsAround } from '../../kit/js/syntax/statements.js';
import { bindingOf, writesTo } from '../../kit/js/syntax/variables.js';
import { fileAndLineOf, noFactory } from '../entries/refusal.js';
import { outerNamesIn } from '../syntax/bindings.js';
import { runsWith } from '../syntax/reach.js';
import { declaredBy } from './slice.js';

/** Refuses statements that would mean something else when they run later, inside a function. */
export function checkMovable(code: readonly Node[], connected: Node, selfContained = false): void {
  for (const statement of code) {
    const refuse = (node: Node | undefined, why: string): void => {
      if (node) throw noFactory(`${fileAndLineOf(node)} is part of building the server, and ${why}`);
    };
    const own = (node: Node): boolean => functionOf(node) === functionOf(statement);
    const now = outerNamesIn([statement]).filter(
      (use) => runsWith(use, statement) && !isInside(bindingOf(use) ?? use, code),
    );
    const changesAfter = (use: Node): boolean => {
      const id = bindingOf(use);
      return id !== undefined && writesTo(id).some((write) => own(write) && startOf(write) > endOf(statement));
    };
    const escapes =
      selfContained &&
      declaredBy(statement)
        .flatMap(referencesTo)
        .some((use) => !isInside(use, code));

    refuse(
      is(statement, 'ExportNamedDeclaration') || escapes ? statement : undefined,
      'other code uses what it declares',
    );
    refuse(within(statement, 'ReturnStatement', 'YieldExpression').find(own), 'leaves the function around it');
    refuse(now.find(isWritten), 'assigns a variable that other code reads');
    refuse(now.find(changesAfter), 'reads a variable that changes afterwards');
    refuse(isLate(statement, connected) ? statement : undefined, 'runs only some time after the server is connected');
  }
}

/** Code right after the `connect()` runs before the first message. Code that waits for something else may not. */
function isLate(statement: Node, connected: Node): boolean {
  if (fileOf(statement) !== fileOf(connected) || functionOf(statement) !== functionOf(connected)) return false;
  const connect = statementsAround(connected).find((around) => parentOf(around) === parentOf(statement));
  if (!connect || startOf(statement) < startOf(connect)) return false;
  const between = siblingsOf(statement).filter(
    (other) => startOf(other) > startOf(connect) && startOf(other) < startOf(statement),
  );
  return awaits(between);
}
