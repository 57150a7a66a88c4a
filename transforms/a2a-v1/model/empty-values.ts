import type { Node } from '../../kit/js/syntax/nodes.js';
import { ARTIFACT_UPDATE, entryOf, OTHER, type Shape } from './schema.js';
import { fieldRead, shapesOf } from './shapes.js';

/** The optional fields of 0.3 that 1.x requires, and does not let be `undefined`, with their empty values. */
export const EMPTY: Readonly<Record<Shape, Readonly<Record<string, string>>>> = {
  Message: { contextId: "''", taskId: "''", extensions: '[]', referenceTaskIds: '[]' },
  Task: { artifacts: '[]', history: '[]' },
  Artifact: { name: "''", description: "''", extensions: '[]' },
  [ARTIFACT_UPDATE]: { append: 'false', lastChunk: 'false' },
  MessageSendConfiguration: { acceptedOutputModes: '[]' },
  AgentCard: { securitySchemes: '{}', signatures: '[]' },
  AgentCapabilities: { extensions: '[]' },
  AgentExtension: { description: "''", required: 'false' },
  AgentSkill: { examples: '[]', inputModes: '[]', outputModes: '[]' },
};

const KEYS = new RegExp(`^(${Object.values(EMPTY).flatMap(Object.keys).join('|')})$`);

/** The empty value that an expression gives in 1.x where it gave `undefined`, if it reads such a field. */
export function emptyValueRead(node: Node): string | undefined {
  const { owners = [], key } = fieldRead(node, KEYS) ?? {};
  return emptyIn(owners, key);
}

/** The same for one key of a value. */
export const emptyValueOf = (owner: Node, key: string): string | undefined =>
  KEYS.test(key) ? emptyIn(shapesOf(owner), key) : undefined;

const emptyIn = (owners: readonly Shape[], key: string | undefined): string | undefined =>
  owners.includes(OTHER) ? undefined : owners.map((owner) => entryOf(EMPTY[owner], key)).find(Boolean);
