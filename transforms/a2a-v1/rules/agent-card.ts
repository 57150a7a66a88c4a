import type * as t from '@babel/types';
import type { Code } from '../../kit/edits.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { objectCode, renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  closest,
  is,
  isRepeatable,
  MEMBERS,
  type Node,
  parentOf,
  propertyOf,
  stringOf,
  userOf,
  valueAt,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { serialisedValuesIn } from '../finders/serialised-values.js';
import { helperCall } from '../helpers/modules.js';
import { isCondition } from '../model/conditions.js';
import { handledIn, handleReads, markHandled, usesOf } from '../model/field-uses.js';
import { CARD } from '../model/schema.js';
import { callsOfExport, holds, literalsBehind, methodCalls, sdkLiteralOf } from '../model/shapes.js';
import { propertyAt, spreadInto, valueAssignedAt } from '../model/syntax.js';
import { expectedAt } from '../model/types.js';
import { CAUSE_TEXTS, severityOf, unfollowedIn } from '../model/unfollowed-values.js';
import {
  asOperand,
  dotOf,
  editProperties,
  inFileStyle,
  preferredInterface,
  removeIfUnused,
  replaceProperty,
  valueCode,
} from '../rewrite/edits.js';
import type { Fields } from '../rewrite/missing-fields.js';
import { extendsWhole, fillIn, missingFields } from '../rewrite/missing-fields.js';

/** The cards that are written for a client and never served: they describe someone else's agent. */
const remoteCardsIn = perProject((project) => {
  const cards = (find: (file: SourceFile) => { arguments: Node[] }[]): Node[] =>
    project.files.flatMap(find).flatMap(({ arguments: [card] }) => literalsBehind(card));
  const served = cards((file) => callsOfExport(file, 'DefaultRequestHandler'));
  const called = cards((file) => [
    ...callsOfExport(file, 'A2AClient'),
    ...methodCalls(file, ['ClientFactory'], 'createFromAgentCard'),
  ]);
  return new Set(called.filter((card) => !served.includes(card)));
});

/** The properties that `supportedInterfaces` takes in, beside `url`. */
const mergedIn = (card: Node): (t.ObjectProperty | undefined)[] =>
  ['preferredTransport', 'additionalInterfaces'].map((key) => propertyAt(card, key));

function interfacesCode(context: RuleContext, literal: t.ObjectExpression, url: t.ObjectProperty): Code {
  const file = fileOf(literal);
  const [binding, additional] = mergedIn(literal);
  const bindingCode = binding ? valueCode(binding) : file.quote('JSONRPC');
  if (remoteCardsIn(file.project).has(literal) && file.project.settings.a2aLegacyCompat) {
    context.report(
      url,
      'check',
      "This card describes another agent, so it still says protocol `0.3`. Change that to `1.0` once the agent has moved, or fetch the agent's own card.",
    );
    const fields = [
      ['url: ', valueCode(url)],
      ['protocolBinding: ', bindingCode],
    ];
    return ['[', objectCode(file, [...fields, inFileStyle(file, "protocolVersion: '0.3', tenant: ''")]), ']'];
  }
  const base = spreadInto(literal).find((item) => holds(item, ...CARD));
  if (base && !binding && !additional && extendsWhole(literal) && isRepeatable(base))
    return helperCall(file, 'interfacesAt', base, valueCode(url));
  const isDefault = !additional && (!binding || stringOf(binding.value) === 'JSONRPC');
  const rest = [...(isDefault ? [] : [bindingCode]), ...(additional ? [valueCode(additional)] : [])];
  return helperCall(file, 'createInterfaces', valueCode(url), ...rest);
}

function rewriteCard(context: RuleContext, file: SourceFile, literal: t.ObjectExpression): void {
  const [url, extended, capabilities] = ['url', 'supportsAuthenticatedExtendedCard', 'capabilities'].map((key) =>
    propertyAt(literal, key),
  );
  const merged = mergedIn(literal);
  if (url) replaceProperty(context, url, 'supportedInterfaces', interfacesCode(context, literal, url));
  for (const property of url ? [] : merged)
    if (property)
      context.report(
        property,
        'blocker',
        "This belongs in `supportedInterfaces` now, together with the card's `url`, which is set elsewhere. List the interfaces in one place.",
      );

  const added: Code[] = [];
  const [base] = spreadInto(literal);
  const lacksCapabilities = extended !== undefined && offersExtendedCard(literal) && !capabilities && !base;
  if (extended && lacksCapabilities)
    context.report(
      extended,
      'blocker',
      "This is `capabilities.extendedAgentCard` now, and the card's `capabilities` are set elsewhere. Move it there.",
    );
  else if (extended && offersExtendedCard(literal) && !is(capabilities?.value, 'ObjectExpression')) {
    const from = capabilities
      ? asOperand(capabilities.value)
      : [asOperand(base ?? literal), '.capabilities', file.typed ? '!' : ''];
    const value = [`{${file.style.pad}...`, from, ', extendedAgentCard: ', valueCode(extended), `${file.style.pad}}`];
    if (capabilities) replaceProperty(context, capabilities, 'capabilities', value);
    else added.push(['capabilities: ', value]);
  }
  const isWhole = url && (propertyOf(literal, 'name') || base);
  const requirements: Fields = propertyOf(literal, 'security') ? {} : { securityRequirements: '[]' };
  const required = { provider: 'undefined', securitySchemes: '{}', ...requirements, signatures: '[]' };
  const { keys, partial } = expectedAt(literal);
  if (isWhole || (keys && !partial)) added.push(...missingFields(context, literal, required));
  const removed = [propertyOf(literal, 'protocolVersion'), lacksCapabilities ? undefined : extended];
  editProperties(context, literal, [...removed, ...(url ? merged : [])], added);

  removeIfUnused(context, valueAt(literal, 'protocolVersion'));

  const signatures = valueAt(literal, 'signatures');
  if (signatures && file.textOf(signatures) !== '[]')
    context.report(
      signatures,
      'blocker',
      "These signatures were made over the 0.3 card and no longer match. Sign it again, with `generateAgentCardSignature` as the request handler's eighth argument.",
    );
}

function offersExtendedCard(card: Node): boolean {
  const value = valueAt(card, 'supportsAuthenticatedExtendedCard');
  return value !== undefined && !(is(value, 'BooleanLiteral') && !value.value);
}

function rewriteCapabilities(context: RuleContext, literal: t.ObjectExpression): void {
  const card = parentOf(parentOf(literal) ?? literal);
  const extended =
    card && sdkLiteralOf(card) && offersExtendedCard(card)
      ? propertyAt(card, 'supportsAuthenticatedExtendedCard')
      : undefined;
  const added = [
    ...missingFields(context, literal, { extensions: '[]' }),
    ...(extended ? [['extendedAgentCard: ', valueCode(extended)]] : []),
  ];
  editProperties(context, literal, [propertyOf(literal, 'stateTransitionHistory')], added);
}

function rewriteReads(context: RuleContext, file: SourceFile): void {
  const inInterface = { url: 'url', preferredTransport: 'protocolBinding', protocolVersion: 'protocolVersion' };
  for (const [key, name] of Object.entries(inInterface))
    for (const read of handleReads(file, CARD, key)) {
      context.edit(read, [read.object, dotOf(read), preferredInterface(file), `.${name}`]);
      if (key === 'protocolVersion' && !isCondition(read) && !is(userOf(read), 'TemplateLiteral'))
        context.report(
          read,
          'check',
          "This is now the preferred interface's version: `1.0` on a card that you serve, where the card said `0.3.0`.",
        );
    }
  for (const read of handleReads(file, CARD, 'supportsAuthenticatedExtendedCard'))
    context.edit(read, [read.object, dotOf(read), 'capabilities?.extendedAgentCard']);
  for (const read of handleReads(file, CARD, 'additionalInterfaces')) {
    renameMember(context, read, 'supportedInterfaces');
    context.report(
      read,
      'check',
      '`supportedInterfaces` also lists the preferred interface, and may list each one once for every protocol version.',
    );
  }
  for (const use of usesOf(file, ['AgentInterface'], 'transport'))
    context.edit(markHandled(use), [use.object, dotOf(use), 'protocolBinding']);
  for (const target of usesOf(file, CARD, 'url')) {
    const value = valueAssignedAt(target);
    if (!value || !isRepeatable(target.object)) continue;
    context.edit(markHandled(target), [target.object, '.supportedInterfaces']);
    context.edit(value, helperCall(file, 'interfacesAt', file.textOf(target.object), value));
  }
}

/** A test that fetches the card gets it from the compatibility layer, which words the version differently. */
function reportExpectedVersion(context: RuleContext, file: SourceFile): void {
  for (const version of file.find('StringLiteral').filter(({ value }) => /^0\.[23]\.\d+$/.test(value))) {
    const statement = closest(version, 'ExpressionStatement');
    const card = closest(version, 'ObjectExpression');
    const isRewritten =
      sdkLiteralOf(card) || (statement && within(statement, ...MEMBERS).some((member) => handledIn(file).has(member)));
    if (statement && !isRewritten && /^(expect|assert)\b.*\bprotocolVersion\b/s.test(file.textOf(statement)))
      context.report(version, 'check', 'The card that 0.3 callers are served now says `protocolVersion: "0.3"`.');
  }
}

export const agentCard = defineRule({
  id: 'a2a-v1/agent-card',
  title: 'Agent cards list their interfaces',
  why: '`url`, `preferredTransport`, `additionalInterfaces` and `protocolVersion` became `supportedInterfaces`. Versions are matched exactly, so the old `0.3.0` would shut out every caller. A card that is read from JSON, or served by a route of your own, needs a person.',
  before: "const card: AgentCard = { name, url, protocolVersion: '0.3.0', capabilities: { streaming: true } };",
  after:
    'const card: AgentCard = { name, supportedInterfaces: createInterfaces(url), capabilities: { streaming: true, extensions: [] } };',
  runOnProject(project, context) {
    for (const [node, { cause, shape }] of unfollowedIn(project))
      if (shape === 'AgentCard')
        context.report(
          node,
          severityOf(cause),
          `${CAUSE_TEXTS[cause]}. A 0.3 card needs \`parseLegacyAgentCard\` from \`@a2a-js/sdk/compat/v0_3/client\`; if this agent serves it, add each interface with \`protocolVersion: '1.0'\` too.`,
        );
  },
  run(file, context) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = sdkLiteralOf(literal)?.shape;
      if (shape === 'AgentCard') rewriteCard(context, file, literal);
      if (shape === 'AgentCapabilities') rewriteCapabilities(context, literal);
      const transport = shape === 'AgentInterface' ? propertyAt(literal, 'transport') : undefined;
      if (!transport) continue;
      replaceProperty(context, transport, 'protocolBinding');
      fillIn(context, literal, { protocolVersion: "'1.0'", tenant: "''" });
    }
    rewriteReads(context, file);
    if (isTestFile(file.path)) reportExpectedVersion(context, file);
    for (const { place, sort } of serialisedValuesIn(file))
      if (sort === 'card')
        context.report(
          place,
          'blocker',
          'This sends the card as the SDK holds it, which neither 0.3 nor 1.0 callers can read. Serve it with `agentCardHandler`, which answers each in its own version, or send `AgentCard.toJSON(card)` for 1.0 alone.',
        );
  },
});
