import { functionsOf, sourcesOf } from '../../kit/js/analysis/origins.js';
import {
  type Call,
  calleeName,
  is,
  isFunction,
  isWritten,
  keyOf,
  MEMBERS,
  type Node,
  parentOf,
  receiverOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { MCP } from '../../mcp/library.js';
import { isZodSpecifier } from '../../mcp/registration.js';
import { conversionsIn, type Group } from './groups.js';
import { messageOptionsOf, plainMessageOf } from './messages.js';
import type { SchemaSite } from './sites.js';
import { isData, isZodAt, pathOf, zod3Calls, zod3Within, zodPaths, zodValues } from './values.js';
import { CONVERTER } from './versions.js';

/** Something in a group that no rewrite carries over to zod 4. */
export interface Obstacle {
  readonly kind: 'unrepresentable' | 'internals' | 'converter';
  readonly node: Node;
  /** A clause that says what is wrong. */
  readonly reason: string;
}

/** Opens a message about an obstacle in a group that moves all the same. */
export const HAD_TO_MOVE = "These schemas mix with the SDK's, so they had to move to zod 4";

const UNREPRESENTABLE = /^(coerce\.)?(date|bigint|instanceof|custom|set|map|symbol|undefined|void|nan|promise)$/;
const GONE_MEMBERS =
  /^(deepPartial|ip|cidr|nonstrict|augment|setKey|refinement|innerType|sourceType|formErrors|Values|Enum|_(type|input|output|cached|parse)|is(?!Optional|Nullable)[A-Z]\w+)$/;
/** The exports that mean the same in both majors. */
const LASTING_EXPORTS =
  /^(string|number|boolean|bigint|date|symbol|undefined|null|void|any|unknown|never|nan|literal|enum|nativeEnum|array|object|strictObject|union|discriminatedUnion|intersection|tuple|record|map|set|lazy|optional|nullable|preprocess|custom|instanceof|coerce|NEVER|infer|input|output|TypeOf|RefinementCtx|Zod(Error|Issue|IssueCode|Type|TypeAny|Schema|RawShape|Object|String|Number|Boolean|Optional|Nullable|Default|Array))$/;
const RESHAPES = /^(extend|merge|pick|omit|partial|required|passthrough|strict|strip|catchall)$/;

export function obstaclesIn(group: Group, sites: readonly SchemaSite[]): Obstacle[] {
  const files = [...group];
  // Where a site's parts are not all known, any schema of the group may be among them.
  const advertised = (site: SchemaSite): Call[] =>
    site.parts.complete ? [...site.parts.calls] : files.flatMap(zod3Calls);
  return [
    ...sites.flatMap((site) => advertised(site).flatMap((call) => unadvertisable(call, site))),
    ...sites.flatMap(({ call, parts }) =>
      [...parts.suppliers].map((name) => internalsObstacle(call, `a schema here comes from \`${name}\``)),
    ),
    ...files.flatMap((file) => [
      ...goneMembers(file),
      ...goneExports(file),
      ...ignoredMessageOptions(file),
      ...handedOut(file),
    ]),
    ...files.flatMap(conversionsIn).map((node): Obstacle => {
      return { kind: 'converter', node, reason: '`zodToJsonSchema()` gives an empty schema for zod 4 input' };
    }),
  ];
}

const internalsObstacle = (node: Node, reason: string): Obstacle => ({ kind: 'internals', node, reason });

function unadvertisable(call: Call, site: SchemaSite): Obstacle[] {
  const found = (reason: string): Obstacle[] => [{ kind: 'unrepresentable', node: call, reason }];
  const [name = '', receiver] = [calleeName(call), receiverOf(call)];
  const maker = zodPaths(call.callee).find((path) => UNREPRESENTABLE.test(path));
  if (maker)
    return found(`zod 4 cannot write \`z.${maker}()\` as JSON Schema, which fails \`tools/list\` for every tool`);
  if (site.key === 'outputSchema' && name === 'transform')
    return found('zod 4 cannot advertise a transform in an output schema, which fails `tools/list` for every tool');
  if (site.key === 'outputSchema' && name === 'default')
    return found('zod 4 advertises an output field with a default as required');
  const inherited = receiver && !is(unwrap(receiver), 'CallExpression') && isZodAt(receiver, /\.describe\(\)$/);
  return inherited && RESHAPES.test(name)
    ? [internalsObstacle(call, `zod 4 drops the description at \`.${name}()\``)]
    : [];
}

function goneMembers(file: SourceFile): Obstacle[] {
  return file.members.flatMap((member) => {
    const key = keyOf(member) ?? '';
    if (/^(_def|unionErrors)$/.test(key))
      return internalsObstacle(member, `\`.${key}\` is laid out differently in zod 4`);
    const asked = GONE_MEMBERS.test(key) || /^(received|(safeP|p)arse(Async)?)$/.test(key) || isWritten(member);
    const coded = keyOf(member.object) === 'ZodIssueCode' || /^(invalid|too)_/.test(key);
    const owners = asked || coded ? zodValues(member.object).filter((value) => !isData(value)) : [];
    const has = (path: RegExp): boolean => owners.some((owner) => path.test(pathOf(owner)));
    if (owners.length === 0) return [];
    if (GONE_MEMBERS.test(key) || key === 'received' || (has(/^ZodIssueCode$/) && key !== 'custom'))
      return internalsObstacle(member, `zod 4 has no \`.${key}\` that works as this one does`);
    if (isWritten(member))
      return has(/^ZodRawShape#$/) ? internalsObstacle(member, "zod 4's `ZodRawShape` is read-only") : [];
    const erased = owners.some(({ origin }) => is(origin, 'TSTypeReference') && !origin.typeParameters);
    return erased ? internalsObstacle(member, 'a schema of this type parses to `unknown` in zod 4, not to `any`') : [];
  });
}

function goneExports(file: SourceFile): Obstacle[] {
  const names = [
    ...file.find(...MEMBERS, 'TSQualifiedName'),
    ...file.find('ImportSpecifier').map(({ local }) => local),
  ];
  const gone = names.flatMap((node) => {
    const name = zodPaths(node).find((path) => /^\w+$/.test(path));
    const parent = parentOf(node);
    const inspected = is(parent, 'BinaryExpression') && !/^Zod(Error|Type|Schema|Object)$/.test(name ?? '');
    return name && (inspected || !LASTING_EXPORTS.test(name))
      ? internalsObstacle(node, `\`${name}\` is gone from zod 4, or works differently there`)
      : [];
  });
  const retyped = file
    .find('TSTypeReference')
    .filter(({ typeName, typeParameters }) => (typeParameters?.params.length ?? 0) > 1 && isZodAt(typeName, /^Zod/))
    .map((node) => internalsObstacle(node, 'this type takes other arguments in zod 4'));
  return [...gone, ...retyped];
}

function ignoredMessageOptions(file: SourceFile): Obstacle[] {
  return zod3Calls(file).flatMap((call) => {
    const second = calleeName(call) === 'refine' ? call.arguments[1] : undefined;
    if (second && functionsOf(second).length > 0)
      return internalsObstacle(second, "zod 4 takes no function as `refine()`'s second argument");
    const options = messageOptionsOf(call);
    if (!options) return [];
    const errorMap = options.errorMap && (!isFunction(options.errorMap) || !plainMessageOf(options.errorMap));
    return errorMap || !options.inline ? internalsObstacle(call, 'zod 4 ignores these options') : [];
  });
}

/** Another library may read a schema's insides, and was written for zod 3. */
function handedOut(file: SourceFile): Obstacle[] {
  const isOutside = (library: string): boolean =>
    ![MCP, CONVERTER, 'global'].includes(library) && !isZodSpecifier(library) && !library.startsWith('node:');
  return (isTestFile(file.path) ? [] : file.calls).flatMap((call) => {
    if (!call.arguments.some((node) => zod3Within(node).some((value) => !/\.(error|issues)\b/.test(value.path))))
      return [];
    const libraries = sourcesOf(call.callee).flatMap((value) =>
      value.kind === 'external' && isOutside(value.library) ? value.library : [],
    );
    return libraries.slice(0, 1).map((name) => internalsObstacle(call, `\`${name}\` is given a zod 3 schema here`));
  });
}
