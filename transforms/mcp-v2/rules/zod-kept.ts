import { posix } from 'node:path';
import { type Code, code } from '../../kit/edits.js';
import { appendItems, objectCode } from '../../kit/lists.js';
import { manifestLine } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { defineRule } from '../../kit/rule.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import { append, is, isRepeatable, type Node, unwrap } from '../../kit/syntax.js';
import { ADAPTER, type Adapter, adapterName, adaptersOf } from '../zod/adapter.js';
import { replaceValue } from '../zod/chains.js';
import { endsOnZod4, zodPlan } from '../zod/plan.js';
import { CONVERTER_FLOOR, requireAtLeast, ZOD_3_FLOOR } from '../zod/ranges.js';
import type { Site } from '../zod/sites.js';
import { allowsBelow, CONVERTER, ZOD } from '../zod/versions.js';

export const zodKept = defineRule({
  id: 'mcp-v2/zod-kept',
  title: 'Schemas that cannot move to zod 4 go through an adapter',
  why: 'v2 asks a schema for its own JSON Schema, which zod 3 cannot give. Where zod 4 would break a schema, or something else needs zod 3, a small helper adds it. The schema is advertised and validated as it was.',
  before: "server.tool('due', { before: z.coerce.date() }, due);",
  after: "server.registerTool('due', { inputSchema: fromZod3({ before: z.coerce.date() }) }, due);",
  runOnProject(project) {
    const { adapted } = zodPlan(project);
    const byConfig = new Map<Node, Site[]>();
    for (const site of adapted.keys()) {
      if (site.node) replaceValue(site.node, code`${nameAt(site.node)}(${site.node})`);
      else if (site.config) append(byConfig, site.config, site);
    }
    for (const [config, sites] of byConfig) adaptConfig(config, sites);
    for (const { node, reason } of new Set(adapted.values())) {
      const message = `These schemas stay on zod 3 and reach the SDK through \`${ADAPTER}()\`, because ${reason}. They work as before.`;
      followUp(node, 'info', message);
    }
    for (const adapter of adaptersOf(project)) equip(project, adapter);
  },
});

const nameAt = (node: Node): string => adapterName(fileOf(node), ADAPTER) ?? ADAPTER;

/** A config that is written elsewhere may have other readers, so the call gets a copy with adapted schemas. */
function adaptConfig(config: Node, sites: readonly Site[]): void {
  const file = fileOf(config);
  const literal = unwrap(config);
  const spreads = is(literal, 'ObjectExpression') ? literal.properties.filter((item) => is(item, 'SpreadElement')) : [];
  const source = spreads.length === 1 ? spreads[0]?.argument : config;
  if (!source || !isRepeatable(source) || source !== unwrap(source)) {
    const message = `v2 cannot advertise the zod 3 schemas in this config. Pass each through \`${ADAPTER}()\`, from the \`from-zod3\` file that this change adds.`;
    return followUp(config, 'blocker', message);
  }
  const properties = sites.map(({ key }): Code => `${key}: ${nameAt(config)}(${file.textOf(source)}.${key})`);
  if (source === config) file.replace(config, objectCode(file, [code`...${config}`, ...properties]));
  else appendItems(literal, ...properties);
}

function equip(project: Project, { owner, path, users }: Adapter): void {
  if (!owner) return;
  const zod = project.dependencyOf(path, ZOD);
  const converter = project.dependencyOf(path, CONVERTER);
  if (!converter) requireAtLeast(project, owner, CONVERTER, CONVERTER_FLOOR);
  // The converter's newer releases import `zod/v3`.
  const floor = converter && allowsBelow(converter, '3.25.0') ? '3.24.0' : '3.25.28';
  if (!endsOnZod4(project, path) && (!zod || allowsBelow(zod, floor))) {
    const declarer = project.packagesAbove(path).find(({ dependencies }) => zod && dependencies.includes(zod));
    requireAtLeast(project, declarer ?? owner, ZOD, ZOD_3_FLOOR);
  }

  const published = /"files"\s*:\s*\[[^\]]*/.exec(project.tree.read(owner.manifest) ?? '')?.[0] ?? '';
  const listed = (file: string): boolean => published.includes(`${posix.relative(owner.dir, file)}"`);
  if (users.some((user) => listed(user.path))) {
    const message = `\`files\` lists sources one by one. Add \`${posix.relative(owner.dir, path)}\`, or the published package will not start.`;
    project.followUpAt(owner.manifest, manifestLine(project, owner, 'files'), 'blocker', message);
  }
}
