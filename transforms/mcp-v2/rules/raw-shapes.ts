import { code } from '../../kit/edits.js';
import { importsOf } from '../../kit/imports/editor.js';
import { defineRule } from '../../kit/rule.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf, followUp } from '../../kit/source-file.js';
import { closest, is, isMember, isRepeatable, keyOf, type Node, parentOf, unwrap } from '../../kit/syntax.js';
import { SCOPE } from '../../mcp/targets.js';
import { replaceValue } from '../zod/chains.js';
import { zodName } from '../zod/name.js';
import { zodPlan } from '../zod/plan.js';
import { placeOf, type Site, sitesIn } from '../zod/sites.js';
import { staysRaw } from '../zod/tool-tables.js';
import { pathOf, zodValues } from '../zod/values.js';

export const rawShapes = defineRule({
  id: 'mcp-v2/raw-shapes',
  title: 'Raw shapes become `z.object()`',
  why: 'v2 takes whole schemas. The shape is wrapped at the call, so that a shared one can still be spread.',
  before: 'inputSchema: { city: z.string() }',
  after: 'inputSchema: z.object({ city: z.string() })',
  readsNewSdk: true,
  runOnProject(project) {
    const { sites, adapted } = zodPlan(project);
    for (const site of sites) if (!adapted.has(site)) convert(site);
  },
  run(file) {
    const planned = new Set(zodPlan(file.project).sites.map(({ call }) => call));
    for (const { form, kind, call, node } of sitesIn(file)) {
      if (form === 'positional' && kind === 'shape' && node && !planned.has(call))
        file.wrap(node, `${zodName(file)}.object(`, ')');
    }
  },
});

function convert(site: Site): void {
  const { node, kind, form } = site;
  if (kind === 'schema' || kind === 'ready' || staysRaw(site)) return;
  if (node && kind === 'json') {
    replaceValue(node, code`${importsOf(fileOf(node)).name(`${SCOPE}server`, 'fromJsonSchema')}(${node})`);
    followUp(
      node,
      'check',
      'v1 did not understand this JSON Schema. v2 advertises it and refuses calls that do not fit it.',
    );
  } else if (node && kind === 'shape' && (form === 'positional' || isAlwaysGiven(node))) {
    const whole = wholeSchemaOf(node);
    replaceValue(node, whole ?? code`${zodName(fileOf(node), 4)}.object(${node})`);
  } else if (node && kind === 'shape' && isRepeatable(node) && (form === 'update' || fileOf(node).typed)) {
    // With no schema the callback takes the context first, so an absent shape must stay absent.
    replaceValue(node, code`${fileOf(node).textOf(node)} && ${zodName(fileOf(node), 4)}.object(${node})`);
  } else if (form === 'update' || kind === 'json') {
    const wrapper = kind === 'json' ? 'fromJsonSchema' : 'z.object';
    followUp(
      placeOf(site),
      'blocker',
      `v2 takes only a whole schema as \`${site.key}\` here. Wrap it in \`${wrapper}()\`.`,
    );
  }
}

/** `Args` for `Args.shape`, unless `Args` adds something to its shape, as a strict or refined object does. */
function wholeSchemaOf(node: Node): Node | undefined {
  if (!is(node, 'MemberExpression') || keyOf(node) !== 'shape') return undefined;
  const { flow } = fileOf(node).project;
  const owners = zodValues(node.object);
  const plain = owners.every((owner) => pathOf(owner) === 'object()' && !owner.specifier.includes('mini'));
  return plain && owners.length > 0 && owners.length === flow.sources(node.object).length ? node.object : undefined;
}

function isAlwaysGiven(node: Node): boolean {
  const inner = unwrap(node);
  if (is(inner, 'ObjectExpression', 'CallExpression') || (is(inner, 'MemberExpression') && keyOf(inner) === 'shape'))
    return true;
  const file = fileOf(node);
  const { flow, oracle } = file.project;
  const declaration = is(inner, 'Identifier') ? declarationOf(inner) : undefined;
  const parent = declaration && parentOf(declaration);
  if (declaration && closest(declaration, 'ImportDeclaration')) return true;
  if (is(parent, 'VariableDeclarator') && parent.init && isAlwaysGiven(parent.init)) return true;
  if (isMember(inner) && flow.sources(inner.object).every(({ kind }) => kind === 'module')) return true;
  if (!file.typed) return false;
  const type = oracle.typeOf(node);
  return type !== undefined && oracle.load().checker.getNonNullableType(type) === type;
}
