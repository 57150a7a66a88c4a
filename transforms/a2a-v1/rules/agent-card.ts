import type * as t from '@babel/types';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import { keyOf, propertyOf, stringOf, valueAt } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { helperCall } from '../helpers/modules.js';
import { literalsOf } from '../model/shapes.js';
import { propertyAt } from '../model/syntax.js';
import { editProperties, removeIfUnused, replaceProperty, valueCode } from '../rewrite/edits.js';
import { missingFields } from '../rewrite/missing-fields.js';

/** What 0.3 callers still read on a 1.x card, with no more to do than is done here. */
const KEPT =
  /^(name|description|version|url|protocolVersion|provider|skills|capabilities|default(In|Out)putModes|(documentation|icon)Url|streaming)$/;
/** These may also be off, which is the same as absent. */
const KEPT_OFF = /^(pushNotifications|stateTransitionHistory|supportsAuthenticatedExtendedCard)$/;

function reportLost(context: RuleContext, file: SourceFile, literal: t.ObjectExpression): void {
  for (const property of literal.properties) {
    const key = keyOf(property) ?? '';
    const value = valueAt(literal, key);
    const isDefault =
      key === 'preferredTransport'
        ? stringOf(value) === 'JSONRPC'
        : KEPT_OFF.test(key) && value && file.textOf(value) === 'false';
    if (!KEPT.test(key) && !isDefault)
      context.report(property, 'blocker', 'A 1.x card drops or reshapes this, and it is not rewritten.');
  }
}

export const agentCard = defineRule({
  id: 'a2a-v1/agent-card',
  title: 'Agent cards list their interfaces',
  why: 'A 1.x card has no `url`. It lists each interface, once for every protocol version that it serves.',
  before: "const card: AgentCard = { name, url, protocolVersion: '0.3.0', capabilities: {} };",
  after:
    'const card: AgentCard = { name, supportedInterfaces: createInterfaces(url), capabilities: { extensions: [] } };',
  run(file, context) {
    for (const card of literalsOf(file, 'AgentCard')) {
      reportLost(context, file, card);
      const url = propertyAt(card, 'url');
      if (!url) continue;
      replaceProperty(context, url, 'supportedInterfaces', helperCall(file, 'createInterfaces', valueCode(url)));
      const required = { provider: 'undefined', securitySchemes: '{}', securityRequirements: '[]', signatures: '[]' };
      const removed = ['protocolVersion', 'supportsAuthenticatedExtendedCard', 'preferredTransport'];
      editProperties(
        context,
        card,
        removed.map((key) => propertyOf(card, key)),
        missingFields(context, card, required),
      );
      removeIfUnused(context, valueAt(card, 'protocolVersion'));
    }
    for (const capabilities of literalsOf(file, 'AgentCapabilities')) {
      reportLost(context, file, capabilities);
      const added = missingFields(context, capabilities, { extensions: '[]' });
      editProperties(context, capabilities, [propertyOf(capabilities, 'stateTransitionHistory')], added);
    }
  },
});
