import { type Code, code } from '../../kit/edits.js';
import { declarerOf } from '../../kit/js/project/packages.js';
import type { Project } from '../../kit/js/project/project.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { appendItems, objectCode } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { append, is, isRepeatable, type Node, spreadsOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { type Adapter, adapterFor, adapterName, adaptersOf } from '../zod/adapter.js';
import { endsOnZod4, zodPlan } from '../zod/plan.js';
import { CONVERTER_FLOOR, requireAtLeast, ZOD_3_FLOOR } from '../zod/ranges.js';
import type { SchemaSite } from '../zod/sites.js';
import { allowsBelow, CONVERTER, installedVersion, isLocked, ZOD } from '../zod/versions.js';

export const zodKept = defineRule({
  id: 'mcp-v2/zod-kept',
  title: 'Schemas that are not proven to move unchanged go through an adapter',
  why: 'v2 asks a schema for its own JSON Schema, which zod 3 cannot give. Unless a schema is proven to behave the same on the newest zod under v2, it stays as it is and a small helper adds that. The schema is advertised and validated as it was.',
  before: "server.tool('due', { before: z.coerce.date() }, due);",
  after: "server.registerTool('due', { inputSchema: fromZod3({ before: z.coerce.date() }) }, due);",
  runOnProject(project, context) {
    const { adapted } = zodPlan(project);
    const byConfig = new Map<Node, SchemaSite[]>();
    for (const site of adapted.keys()) {
      if (site.node) replaceValue(context, site.node, code`${adapterNameAt(site)}(${site.node})`);
      else if (site.config) append(byConfig, site.config, site);
    }
    for (const [config, sites] of byConfig) adaptConfig(context, config, sites);
    const told = new Set<string>();
    for (const [site, { node, reason }] of adapted) {
      if (told.has(reason)) continue;
      told.add(reason);
      const stay = site.major === 3 ? 'stay on zod 3' : 'stay as they are';
      context.report(
        node,
        'info',
        `These schemas ${stay} and reach the SDK through \`${adapterFor(site)}()\`, because ${reason}. They work as before.`,
      );
    }
    for (const adapter of adaptersOf(project)) {
      project.added.set(adapter.path, adapter.text);
      declareAdapterNeeds(project, adapter);
    }
  },
});

const adapterNameAt = (site: SchemaSite): string =>
  adapterName(fileOf(site.call), adapterFor(site)) ?? adapterFor(site);

/** A config that is written elsewhere may have other readers, so the call gets a copy with adapted schemas. */
function adaptConfig(context: RuleContext, config: Node, sites: readonly SchemaSite[]): void {
  const file = fileOf(config);
  const literal = unwrap(config);
  const spreads = is(literal, 'ObjectExpression') ? spreadsOf(literal) : [];
  const source = spreads.length === 1 ? spreads[0]?.argument : config;
  if (!source || !isRepeatable(source) || source !== unwrap(source)) {
    const names = [...new Set(sites.map(adapterFor))].join('()` or `');
    const message = `v2 cannot take the schemas in this config as they are. Pass each through \`${names}()\`, from the file that this change adds.`;
    return context.report(config, 'blocker', message);
  }
  const properties = sites.map(
    (site): Code => `${site.key}: ${adapterNameAt(site)}(${file.textOf(source)}.${site.key})`,
  );
  if (source === config) context.edit(config, objectCode(file, [code`...${config}`, ...properties]));
  else appendItems(context, literal, ...properties);
}

function declareAdapterNeeds(project: Project, { owner, path, names }: Adapter): void {
  if (!owner) return;
  const zod = project.dependencyOf(path, ZOD);
  const converter = project.dependencyOf(path, CONVERTER);
  // zod 3.25 accepts more than 3.24, such as a time with no seconds, so a locked 3.24 gets the converter that fits it.
  const isOn324 = isLocked(project, owner) && /^3\.24\.[1-9]/.test(installedVersion(project, owner));
  const keeps324 = isOn324 && zod && !converter && names.join() === 'fromZod3' && !endsOnZod4(project, path);
  if (keeps324)
    project.dependencyChanges.push({
      manifest: owner.manifest,
      section: zod.section,
      name: CONVERTER,
      range: '~3.24.5',
    });
  else if (!converter && names.join() !== 'fromZod4') requireAtLeast(project, owner, CONVERTER, CONVERTER_FLOOR);
  // The converter's newer releases import `zod/v3`.
  const floor = converter && allowsBelow(converter, '3.25.0') ? '3.24.0' : '3.25.28';
  if (!keeps324 && !endsOnZod4(project, path) && (!zod || allowsBelow(zod, floor))) {
    requireAtLeast(project, declarerOf(project, path, ZOD) ?? owner, ZOD, ZOD_3_FLOOR);
  }
}
