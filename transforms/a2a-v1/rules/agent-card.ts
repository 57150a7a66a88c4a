import type * as t from '@babel/types';
import { type Code, join } from '../../kit/edits.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { perProject, type SourceFile } from '../../kit/source-file.js';
import {
  is,
  isRepeatable,
  isWritten,
  type Member,
  type Node,
  parentOf,
  propertyOf,
  stringOf,
  userOf,
  valueAt,
} from '../../kit/syntax.js';
import { helper } from '../helpers/helpers.js';
import { isTested } from '../model/conditions.js';
import { take, takeReads, usesOf } from '../model/reads.js';
import { callsOfExport, claimOf, holds, methodCalls } from '../model/shapes.js';
import { expectedAt } from '../model/types.js';
import { dotOf, removeIfUnused, replaceProperty, reshape, styled, tight, valueCode } from '../rewrite.js';
import { compilerOptionsOf } from '../settings.js';
import { reportExpectedVersion } from './expectations.js';
import { extendsWhole, missingFields } from './required-fields.js';

const CARD = ['AgentCard'];

const propertyAt = (literal: Node, key: string): t.ObjectProperty | undefined => {
  const property = propertyOf(literal, key);
  return is(property, 'ObjectProperty') ? property : undefined;
};

/** The cards that are written for a client and never served: they describe someone else's agent. */
const remoteCardsIn = perProject((project) => {
  const cards = (find: (file: SourceFile) => { arguments: Node[] }[]): Node[] =>
    project.files
      .flatMap(find)
      .flatMap(({ arguments: [card] }) => (card ? project.flow.written(card, 'ObjectExpression') : []));
  const served = cards((file) => callsOfExport(file, 'DefaultRequestHandler'));
  const called = cards((file) => [
    ...callsOfExport(file, 'A2AClient'),
    ...methodCalls(file, ['ClientFactory'], 'createFromAgentCard'),
  ]);
  return new Set(called.filter((card) => !served.includes(card)));
});

function interfacesCode(file: SourceFile, literal: t.ObjectExpression, url: t.ObjectProperty): Code {
  const [binding, additional] = [
    propertyAt(literal, 'preferredTransport'),
    propertyAt(literal, 'additionalInterfaces'),
  ];
  const bindingCode = binding ? valueCode(binding) : file.quote('JSONRPC');
  if (remoteCardsIn(file.project).has(literal) && file.project.settings.a2aLegacyCompat) {
    file.followUp(
      url,
      'check',
      "This card describes another agent, so it still says protocol `0.3`. Change that to `1.0` once the agent has moved, or fetch the agent's own card.",
    );
    return [
      styled(file, '[{ url: '),
      valueCode(url),
      ', protocolBinding: ',
      bindingCode,
      styled(file, ", protocolVersion: '0.3', tenant: '' }]"),
    ];
  }
  const base = literal.properties.find((item) => is(item, 'SpreadElement') && holds(item.argument, ...CARD));
  if (is(base, 'SpreadElement') && !binding && !additional && extendsWhole(literal) && isRepeatable(base.argument))
    return [helper(file, 'interfacesAt'), '(', base.argument, ', ', valueCode(url), ')'];
  const isDefault = !binding || stringOf(binding.value) === 'JSONRPC';
  const rest = additional ? [bindingCode, valueCode(additional)] : isDefault ? [] : [bindingCode];
  return [helper(file, 'createInterfaces'), '(', join([valueCode(url), ...rest], ', '), ')'];
}

function rewriteCard(file: SourceFile, literal: t.ObjectExpression): void {
  const [url, extended, capabilities] = ['url', 'supportsAuthenticatedExtendedCard', 'capabilities'].map((key) =>
    propertyAt(literal, key),
  );
  const merged = ['preferredTransport', 'additionalInterfaces'].map((key) => propertyAt(literal, key));
  if (url) replaceProperty(url, 'supportedInterfaces', interfacesCode(file, literal, url));
  for (const property of url ? [] : merged)
    if (property)
      file.followUp(
        property,
        'blocker',
        "This belongs in `supportedInterfaces` now, together with the card's `url`, which is set elsewhere. List the interfaces in one place.",
      );

  const added: Code[] = [];
  const base = literal.properties.find((item) => is(item, 'SpreadElement'));
  const isAdrift = extended !== undefined && offersExtendedCard(literal) && !capabilities && !base;
  if (extended && isAdrift)
    file.followUp(
      extended,
      'blocker',
      "This is `capabilities.extendedAgentCard` now, and the card's `capabilities` are set elsewhere. Move it there.",
    );
  else if (extended && offersExtendedCard(literal) && !is(capabilities?.value, 'ObjectExpression')) {
    const from = capabilities
      ? tight(capabilities.value)
      : [tight(base?.argument ?? literal), '.capabilities', file.typed ? '!' : ''];
    const value = [`{${file.style.pad}...`, from, ', extendedAgentCard: ', valueCode(extended), `${file.style.pad}}`];
    if (capabilities) replaceProperty(capabilities, 'capabilities', value);
    else added.push(['capabilities: ', value]);
  }
  const isWhole =
    url !== undefined &&
    (propertyOf(literal, 'name') !== undefined || literal.properties.some((item) => is(item, 'SpreadElement')));
  const requirements: Record<string, string> = propertyOf(literal, 'security') ? {} : { securityRequirements: '[]' };
  const { keys, partial } = expectedAt(literal);
  if (isWhole || (keys && !partial))
    added.push(
      ...missingFields(literal, { provider: 'undefined', securitySchemes: '{}', ...requirements, signatures: '[]' }),
    );
  reshape(
    literal,
    [propertyOf(literal, 'protocolVersion'), isAdrift ? undefined : extended, ...(url ? merged : [])],
    added,
  );

  removeIfUnused(valueAt(literal, 'protocolVersion'));

  const signatures = valueAt(literal, 'signatures');
  if (signatures && file.textOf(signatures) !== '[]')
    file.followUp(
      signatures,
      'blocker',
      "These signatures were made over the 0.3 card and no longer match. Sign it again, with `generateAgentCardSignature` as the request handler's eighth argument.",
    );
}

function offersExtendedCard(card: Node): boolean {
  const value = valueAt(card, 'supportsAuthenticatedExtendedCard');
  return value !== undefined && !(is(value, 'BooleanLiteral') && !value.value);
}

function rewriteCapabilities(literal: t.ObjectExpression): void {
  const card = parentOf(parentOf(literal) ?? literal);
  const extended =
    card && claimOf(card) && offersExtendedCard(card)
      ? propertyAt(card, 'supportsAuthenticatedExtendedCard')
      : undefined;
  const added = [
    ...missingFields(literal, { extensions: '[]' }),
    ...(extended ? [['extendedAgentCard: ', valueCode(extended)]] : []),
  ];
  reshape(literal, [propertyOf(literal, 'stateTransitionHistory')], added);
}

export const preferredInterface = (file: SourceFile): string =>
  `supportedInterfaces[0]${compilerOptionsOf(file).noUncheckedIndexedAccess === true && file.typed ? '!' : ''}`;

function rewriteReads(file: SourceFile): void {
  const preferred = (read: Member): Code => [read.object, dotOf(read), preferredInterface(file)];
  for (const [key, name] of [
    ['url', 'url'],
    ['preferredTransport', 'protocolBinding'],
    ['protocolVersion', 'protocolVersion'],
  ] as const)
    for (const read of takeReads(file, CARD, key)) {
      file.replace(read, [preferred(read), `.${name}`]);
      if (key === 'protocolVersion' && !isTested(read) && !is(userOf(read), 'TemplateLiteral'))
        file.followUp(
          read,
          'check',
          "This is now the preferred interface's version: `1.0` on a card that you serve, where the card said `0.3.0`.",
        );
    }
  for (const read of takeReads(file, CARD, 'supportsAuthenticatedExtendedCard'))
    file.replace(read, [read.object, dotOf(read), 'capabilities?.extendedAgentCard']);
  for (const read of takeReads(file, CARD, 'additionalInterfaces')) {
    file.replace(read.property, read.computed ? file.quote('supportedInterfaces') : 'supportedInterfaces');
    file.followUp(
      read,
      'check',
      '`supportedInterfaces` also lists the preferred interface, and may list each one once for every protocol version.',
    );
  }
  for (const use of usesOf(file, ['AgentInterface'], 'transport'))
    file.replace(take(use), [use.object, dotOf(use), 'protocolBinding']);
  for (const target of usesOf(file, CARD, 'url').filter(isWritten)) {
    const assignment = parentOf(target);
    if (!is(assignment, 'AssignmentExpression') || assignment.operator !== '=' || !isRepeatable(target.object))
      continue;
    file.replace(take(target), [target.object, '.supportedInterfaces']);
    file.wrap(assignment.right, [helper(file, 'interfacesAt'), '(', file.textOf(target.object), ', '], ')');
  }
}

export const agentCard = defineRule({
  id: 'a2a-v1/agent-card',
  title: 'Agent cards list their interfaces',
  why: '`url`, `preferredTransport`, `additionalInterfaces` and `protocolVersion` became `supportedInterfaces`. Versions are matched exactly, so the old `0.3.0` would shut out every caller. A card that is read from JSON, or served by a route of your own, needs a person.',
  before: "const card: AgentCard = { name, url, protocolVersion: '0.3.0', capabilities: { streaming: true } };",
  after:
    'const card: AgentCard = { name, supportedInterfaces: createInterfaces(url), capabilities: { streaming: true, extensions: [] } };',
  run(file) {
    for (const literal of file.find('ObjectExpression')) {
      const shape = claimOf(literal)?.shape;
      if (shape === 'AgentCard') rewriteCard(file, literal);
      if (shape === 'AgentCapabilities') rewriteCapabilities(literal);
      const transport = shape === 'AgentInterface' ? propertyAt(literal, 'transport') : undefined;
      if (!transport) continue;
      replaceProperty(transport, 'protocolBinding');
      reshape(literal, [], missingFields(literal, { protocolVersion: "'1.0'", tenant: "''" }));
    }
    rewriteReads(file);
    if (isTestFile(file.path) && /\.well-known|AGENT_CARD_PATH/.test(file.text)) reportExpectedVersion(file);
  },
});
