import { exportNames, exportOf } from '../../../kit/js/analysis/flow/modules.js';
import type { External } from '../../../kit/js/analysis/flow/values.js';
import { ownerOf } from '../../../kit/js/project/packages.js';
import { chainedOn } from '../../../kit/js/syntax/expressions.js';
import { type Call, calleeName, is, isMember, type Node, receiverOf } from '../../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../../kit/js/syntax/source-file.js';
import { isZod } from '../../../mcp/registration.js';
import { oldWordingIn } from '../messages.js';
import { placeOf, type SchemaSite } from '../sites.js';
import { majorOfValue, nestedIn, partsOf } from '../values.js';
import { type Major, ZOD } from '../versions.js';
import { DIFFERENCES } from './differences.js';
import { isOpenInteger } from './model.js';
import { makerName, modelOf, modelOfCall, registeredModel } from './prove.js';
import { callsOfZod, otherUses, readsThroughSpies } from './uses.js';

/** Something that may behave differently on the newest zod. */
export interface Doubt {
  readonly node: Node;
  /** A clause that says why. */
  readonly reason: string;
  /** It is about how code uses a schema, and not about what the schema accepts. */
  readonly ofUse?: boolean;
}

/** Whether the schemas of these files, of this major, are proven. They are if nothing is returned. */
export function doubtsAbout(files: readonly SourceFile[], sites: readonly SchemaSite[], major: Major): Doubt[] {
  const project = files[0]?.project;
  if (!project) return [];
  const own = new Set(files);
  const isOurs = ({ values, node }: { readonly values: readonly External[]; readonly node: Node }): boolean =>
    values.some((value) => majorOfValue(value, node) === major && own.has(fileOf(value.origin ?? node)));
  const readers = [...project.graph.withImporters(files.map(({ path }) => path))].flatMap(
    (path) => project.file(path) ?? [],
  );
  const calls = readers
    .flatMap(callsOfZod)
    .filter(isOurs)
    .map(({ node }) => node);

  const built = calls.flatMap(unprovenCall);
  const blamed = new Set(built.map(({ node }) => node));
  const isExplained = ({ parts }: SchemaSite): boolean => [...parts.calls].some((call) => blamed.has(nameIn(call)));
  return [
    ...built,
    ...sites.filter((site) => !isExplained(site)).flatMap(unprovenSite),
    ...readers
      .flatMap((file) => [...otherUses(file).filter(isOurs), ...readsThroughSpies(file)])
      .map(({ node, reason }) => ({ node, reason, ofUse: true })),
    ...(major === 3 ? readers.flatMap(oldWordingIn) : []).map((node) => ({
      node,
      reason: 'zod 4 has other default messages and issue codes, so this may no longer match',
    })),
    ...files.flatMap((file) => published(file, readers)).slice(0, 1),
  ];
}

const nameIn = (call: Call): Node => (isMember(call.callee) ? call.callee.property : call.callee);

/** Only the call at which the proof ends, and not all that are built on it. */
function unprovenCall(call: Call): Doubt[] {
  const model = modelOfCall(call);
  if (model) return isOpenInteger(model) && !chainedOn(call) ? [doubtAt(call, 'int')] : [];
  const [maker, receiver] = [makerName(call), receiverOf(call)];
  const before = !maker && receiver ? modelOf(receiver) : undefined;
  const name = maker ?? calleeName(call) ?? '';
  if (before && isOpenInteger(before)) return [doubtAt(call, 'int')];
  const known = [`${before?.defaulted ? 'defaulted' : before?.kind}.${name}`, name].find((key) => DIFFERENCES.has(key));
  const parts = [...(maker || !receiver ? [] : [receiver]), ...nestedIn(call)];
  const inherits = parts.some((part) => [...partsOf(part).calls].some((inner) => inner !== call && !isSettled(inner)));
  // What is known to differ is worth saying even on top of something else.
  if (inherits && (!known || /^(int|default|partial)$/.test(known))) return [];
  if (known) return [doubtAt(call, known)];
  const ofUse = /^(safeP|p)arse/.test(name);
  const reason = ofUse
    ? `\`.${name}()\` gives other errors on the newest zod, and may be given more than JSON`
    : `\`${maker ? 'z' : ''}.${name}()\`, as it is used here, is not proven to behave the same on the newest zod`;
  return [{ node: nameIn(call), reason, ofUse }];
}

function isSettled(call: Call): boolean {
  const model = modelOfCall(call);
  return model !== undefined && (!isOpenInteger(model) || chainedOn(call) !== undefined);
}

const doubtAt = (call: Call, key: string): Doubt => ({ node: nameIn(call), reason: DIFFERENCES.get(key) ?? key });

function unprovenSite(site: SchemaSite): Doubt[] {
  const models = site.values.map(registeredModel);
  const node = placeOf(site);
  if (models.length === 0 || models.includes(undefined))
    return [{ node, reason: 'what this schema is made of cannot all be proven to behave the same on the newest zod' }];
  return site.key === 'outputSchema' && models.some((model) => model?.inputOnly)
    ? [{ node, reason: 'a default, a record or a union of objects works differently in an output schema on zod 4' }]
    : [];
}

/** The users of a library would get its schemas in another major. */
function published(file: SourceFile, readers: readonly SourceFile[]): Doubt[] {
  const { project, path, program } = file;
  const owner = ownerOf(project, path);
  if (!owner || owner.private) return [];
  const reason = 'this package is published, and its users share its zod';
  if (owner.dependencies.some(({ name, section }) => name === ZOD && section === 'peerDependencies'))
    return [{ node: program, reason }];
  if (!/"(exports|types|typings)"\s*:/.test(project.tree.read(owner.manifest) ?? '')) return [];
  const { flow } = project;
  return readers
    .filter((entry) => /^(src\/|lib\/)?index\.\w+$/.test(entry.path.slice(owner.dir ? owner.dir.length + 1 : 0)))
    .filter((entry) => [...exportNames(flow, entry)].some((name) => exportOf(flow, entry, name, 'value').some(isZod)))
    .map((entry) => ({
      node: is(entry.program.body[0], 'ImportDeclaration') ? entry.program.body[0] : entry.program,
      reason,
    }));
}
