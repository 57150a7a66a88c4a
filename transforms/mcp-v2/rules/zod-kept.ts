import { posix } from 'node:path';
import { type Code, code } from '../../kit/edits.js';
import { declarerOf, manifestLine } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { append, is, isRepeatable, type Node, spreadsOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { ADAPTER, type Adapter, adapterName, adaptersOf } from '../zod/adapter.js';
import { endsOnZod4, zodPlan } from '../zod/plan.js';
import { CONVERTER_FLOOR, requireAtLeast, ZOD_3_FLOOR } from '../zod/ranges.js';
import type { SchemaSite } from '../zod/sites.js';
import { allowsBelow, CONVERTER, ZOD } from '../zod/versions.js';

export const zodKept = defineRule({
  id: 'mcp-v2/zod-kept',
  title: 'Schemas that cannot move to zod 4 go through an adapter',
  why: 'v2 asks a schema for its own JSON Schema, which zod 3 cannot give. Where zod 4 would break a schema, or something else needs zod 3, a small helper adds it. The schema is advertised and validated as it was.',
  before: "server.tool('due', { before: z.coerce.date() }, due);",
  after: "server.registerTool('due', { inputSchema: fromZod3({ before: z.coerce.date() }) }, due);",
  runOnProject(project, context) {
    const { adapted } = zodPlan(project);
    const byConfig = new Map<Node, SchemaSite[]>();
    for (const site of adapted.keys()) {
      if (site.node) replaceValue(context, site.node, code`${adapterNameAt(site.node)}(${site.node})`);
      else if (site.config) append(byConfig, site.config, site);
    }
    for (const [config, sites] of byConfig) adaptConfig(context, config, sites);
    for (const { node, reason } of new Set(adapted.values())) {
      const message = `These schemas stay on zod 3 and reach the SDK through \`${ADAPTER}()\`, because ${reason}. They work as before.`;
      context.report(node, 'info', message);
    }
    for (const adapter of adaptersOf(project)) {
      project.added.set(adapter.path, adapter.text);
      declareAdapterNeeds(context, project, adapter);
    }
  },
});

const adapterNameAt = (node: Node): string => adapterName(fileOf(node), ADAPTER) ?? ADAPTER;

/** A config that is written elsewhere may have other readers, so the call gets a copy with adapted schemas. */
function adaptConfig(context: RuleContext, config: Node, sites: readonly SchemaSite[]): void {
  const file = fileOf(config);
  const literal = unwrap(config);
  const spreads = is(literal, 'ObjectExpression') ? spreadsOf(literal) : [];
  const source = spreads.length === 1 ? spreads[0]?.argument : config;
  if (!source || !isRepeatable(source) || source !== unwrap(source)) {
    const message = `v2 cannot advertise the zod 3 schemas in this config. Pass each through \`${ADAPTER}()\`, from the \`from-zod3\` file that this change adds.`;
    return context.report(config, 'blocker', message);
  }
  const properties = sites.map(({ key }): Code => `${key}: ${adapterNameAt(config)}(${file.textOf(source)}.${key})`);
  if (source === config) context.edit(config, objectCode(file, [code`...${config}`, ...properties]));
  else appendItems(context, literal, ...properties);
}

function declareAdapterNeeds(context: RuleContext, project: Project, { owner, path, users }: Adapter): void {
  if (!owner) return;
  const zod = project.dependencyOf(path, ZOD);
  const converter = project.dependencyOf(path, CONVERTER);
  if (!converter) requireAtLeast(project, owner, CONVERTER, CONVERTER_FLOOR);
  // The converter's newer releases import `zod/v3`.
  const floor = converter && allowsBelow(converter, '3.25.0') ? '3.24.0' : '3.25.28';
  if (!endsOnZod4(project, path) && (!zod || allowsBelow(zod, floor))) {
    requireAtLeast(project, declarerOf(project, path, ZOD) ?? owner, ZOD, ZOD_3_FLOOR);
  }

  const published = /"files"\s*:\s*\[[^\]]*/.exec(project.tree.read(owner.manifest) ?? '')?.[0] ?? '';
  const listed = (file: string): boolean => published.includes(`${posix.relative(owner.dir, file)}"`);
  if (users.some((user) => listed(user.path))) {
    const message = `\`files\` lists sources one by one. Add \`${posix.relative(owner.dir, path)}\`, or the published package will not start.`;
    context.report({ path: owner.manifest, line: manifestLine(project, owner, 'files') }, 'blocker', message);
  }
}
