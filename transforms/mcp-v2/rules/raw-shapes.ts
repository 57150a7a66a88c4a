import { code } from '../../kit/edits.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { replaceValue } from '../../kit/js/rewrite/expressions.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { is, keyOf, type Node } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { SCOPE } from '../../mcp/targets.js';
import { zodName } from '../zod/local-name.js';
import { zodPlan } from '../zod/plan.js';
import { placeOf, type SchemaSite } from '../zod/sites.js';
import { pathOf, zodValues } from '../zod/values.js';
import { wrappingOf } from '../zod/wrapping.js';

export const rawShapes = defineRule({
  id: 'mcp-v2/raw-shapes',
  title: 'A raw shape becomes `z.object()` where v2 needs that',
  why: "`register…()` still takes a raw shape, but `update()` does not, and v2's types refuse a `ZodRawShape` or an output shape by itself. There the shape is wrapped at the call, so that a shared one can still be spread.",
  before: 'tool.update({ paramsSchema: { city: z.string() } })',
  after: 'tool.update({ paramsSchema: z.object({ city: z.string() }) })',
  runOnProject(project, context) {
    const { sites, adapted } = zodPlan(project);
    for (const site of sites) if (!adapted.has(site)) makeWholeSchema(context, site);
  },
});

function makeWholeSchema(context: RuleContext, site: SchemaSite): void {
  const { node, kind, form } = site;
  if (kind === 'schema' || kind === 'ready') return;
  const wrapping = wrappingOf(site);
  if (node && kind === 'json') {
    replaceValue(context, node, code`${importsOf(fileOf(node)).name(`${SCOPE}server`, 'fromJsonSchema')}(${node})`);
    context.report(
      node,
      'check',
      'v1 did not understand this JSON Schema. v2 advertises it and refuses calls that do not fit it.',
    );
  } else if (node && wrapping === 'always') {
    const whole = wholeSchemaOf(node);
    replaceValue(context, node, whole ?? code`${zodName(fileOf(node), 4)}.object(${node})`);
  } else if (node && wrapping === 'if given') {
    // With no schema the callback takes the context first, so an absent shape must stay absent.
    replaceValue(context, node, code`${fileOf(node).textOf(node)} && ${zodName(fileOf(node), 4)}.object(${node})`);
  } else if (form === 'update' || kind === 'json') {
    const wrapper = kind === 'json' ? 'fromJsonSchema' : 'z.object';
    context.report(
      placeOf(site),
      'blocker',
      `v2 takes only a whole schema as \`${site.key}\` here. Wrap it in \`${wrapper}()\`.`,
    );
  }
}

/** `Args` for `Args.shape`, unless `Args` adds something to its shape, as a strict or refined object does. */
function wholeSchemaOf(node: Node): Node | undefined {
  if (!is(node, 'MemberExpression') || keyOf(node) !== 'shape') return undefined;
  const owners = zodValues(node.object);
  const plain = owners.every((owner) => pathOf(owner) === 'object()' && !owner.specifier.includes('mini'));
  return plain && owners.length > 0 && owners.length === sourcesOf(node.object).length ? node.object : undefined;
}
