import { is, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isData, type Shape } from './schema.js';
import { shapesOf } from './shapes.js';
import { shapesInside, typeAt } from './types.js';

/** As far as from a JSON-RPC request to the parts of its message. */
const MAX_DEPTH = 4;

/** The SDK data in a value, or in the literals that it is made of. */
export function dataIn(node: Node, levels = MAX_DEPTH): Shape[] {
  if (fileOf(node).typed && typeAt(node).own.length > 0 && typeAt(node).shapes.length === 0)
    return shapesInside(fileOf(node).project, typeAt(node));
  const shapes = shapesOf(node).filter((shape) => isData(shape.replace('~', '')) && shape !== 'File');
  if (shapes.length > 0 || levels === 0) return shapes;
  const { flow } = fileOf(node).project;
  return flow
    .written(node, 'ObjectExpression', 'ArrayExpression')
    .flatMap((literal): (Node | null)[] => [
      ...(is(literal, 'ObjectExpression') ? literal.properties : literal.elements),
      ...flow.facts.storedIn(flow.values.written(literal)),
    ])
    .flatMap((item) => (is(item, 'ObjectProperty') ? item.value : (item ?? [])))
    .map((item) => (is(item, 'SpreadElement') ? item.argument : item))
    .flatMap((value) => dataIn(value, levels - 1));
}
