import type { External } from '../../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../../kit/js/analysis/origins.js';
import { type Call, callOf, isMember, keyOf, type Node } from '../../../kit/js/syntax/nodes.js';
import { membersNamed, perFile } from '../../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../../kit/migration.js';
import { isZod } from '../../../mcp/registration.js';
import { isData, pathOf, zodValues } from '../values.js';
import type { Doubt } from './doubts.js';

// What a file does with zod, whoever made the schemas. Many groups may share one importer, so each file is read once.

interface Use<Of extends Node = Node> {
  readonly node: Of;
  readonly values: readonly External[];
}

const SAME_TYPES = /^(infer|input|output|TypeOf)?$/;
const READS = 'this reads a part of zod that is not proven to be the same on the newest zod';
const STORES = 'a shape that is put together at run time cannot be proven to behave the same on the newest zod';
const TYPES = 'this type may infer something else on the newest zod';

const heldBy = (node: Node): External[] => zodValues(node).filter((value) => !isData(value));
const isUse = ({ values }: Use): boolean => values.length > 0;

export const callsOfZod = perFile((file): Use<Call>[] =>
  file.calls.map((node) => ({ node, values: heldBy(node.callee) })).filter(isUse),
);

/** Anything done with a schema, or with zod, other than to call it, take its shape or infer its type. */
export const otherUses = perFile((file): (Use & Doubt)[] => {
  const read = file.members
    // `z.coerce` is judged with the call that it leads to.
    .filter((member) => !callOf(member) && !/^(shape|z|coerce)$/.test(keyOf(member) ?? ''))
    .map((node) => ({
      node,
      reason: READS,
      values: heldBy(node.object).filter(({ path }) => !path.endsWith('.shape')),
    }));
  const tested = file
    .match('BinaryExpression', { operator: 'instanceof' })
    .filter(({ right }) => !isMember(right))
    .map(({ right }) => ({ node: right, reason: READS, values: heldBy(right) }));
  const stored = file
    .find('AssignmentExpression')
    .filter(({ left }) => isMember(left) && !/exports/.test(file.textOf(left)))
    .map((node) => ({ node, reason: STORES, values: heldBy(node.right) }));
  const typed = file.find('TSTypeReference').map((node) => ({
    node,
    reason: TYPES,
    values: heldBy(node.typeName).filter((value) => !SAME_TYPES.test(pathOf(value))),
  }));
  return [...read, ...tested, ...stored, ...typed].filter(isUse);
});

/** A test can take a registered schema from a spy, which leaves no trail. */
export const readsThroughSpies = perFile((file): Doubt[] => {
  if (!isTestFile(file.path)) return [];
  return membersNamed(file, '_def', 'safeParse', 'safeParseAsync', 'isOptional', 'parse', 'description')
    .filter(({ object }) => sourcesOf(object).every((value) => !isZod(value) && value.kind !== 'written'))
    .filter(
      (member) =>
        !/^(parse|description)$/.test(keyOf(member) ?? '') || /(schema|shape)\b.+\./i.test(file.textOf(member)),
    )
    .map((node) => ({ node, reason: 'this test looks into a schema, which may answer differently on the newest zod' }));
});
