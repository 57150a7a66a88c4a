import { typePathsOf } from '../../kit/js/analysis/origins.js';
import { closest, is, keyOf, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';

/** Where a test's types name a method of its fake server: `{ tool: Mock }`, `McpServer['tool']`, `Pick<McpServer, 'tool'>`. */
export function namesInTypes(file: SourceFile, method: string): Node[] {
  const isServer = (type: Node | undefined): boolean => type !== undefined && typePathsOf(type).includes('McpServer#');
  const signatures = file
    .find('TSPropertySignature', 'TSMethodSignature')
    .filter(
      (member) =>
        keyOf(member) === method && (is(member, 'TSMethodSignature') || /Mock|\.fn\b|=>/.test(file.textOf(member))),
    );
  const literals = file.match('StringLiteral', { value: method }).filter((literal) => {
    const user = is(parentOf(literal), 'TSLiteralType')
      ? closest(literal, 'TSIndexedAccessType', 'TSTypeParameterInstantiation')
      : undefined;
    return isServer(is(user, 'TSIndexedAccessType') ? user.objectType : user?.params[0]);
  });
  return [...signatures, ...literals];
}
