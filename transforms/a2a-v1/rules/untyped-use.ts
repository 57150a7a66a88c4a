import { lineAt, startOf } from '../../kit/edits.js';
import { TOO_MIXED } from '../../kit/js/analysis/flow/values.js';
import { isTestFile } from '../../kit/js/project/packages.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  ancestorsOf,
  callOf,
  is,
  isCall,
  keyOf,
  type Member,
  stringOf,
  userOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { changedFieldUsesIn } from '../finders/changed-fields.js';
import { castOf } from '../model/casts.js';
import { testedAgainst } from '../model/conditions.js';
import { isWord } from '../model/enums.js';
import { handledIn } from '../model/field-uses.js';
import { A2A } from '../model/library.js';
import { BUS, CLIENTS, HANDLER, shapeOfKind } from '../model/schema.js';
import { holds, PARSED, sdkLiteralOf, shapesOf } from '../model/shapes.js';
import { expectedAt, typeAt } from '../model/types.js';
import { CAUSE_TEXTS, severityOf, unfollowedIn } from '../model/unfollowed-values.js';

const UPDATE_KINDS = /^(status|artifact)-update$/;

/** Whether a member is compared with one of the protocol's own words. */
function isComparedWithProtocolWord(read: Member): boolean {
  return testedAgainst(read).some((test) => {
    if (keyOf(read) === 'state') return keyOf(read.object) === 'status' && isWord(test, 'TaskState');
    return keyOf(read) === 'role'
      ? stringOf(test) === 'agent'
      : keyOf(read) === 'kind' && shapeOfKind(stringOf(test)) !== undefined;
  });
}

const RESHAPED_METHOD =
  /^(publish|sendMessage\w*|(get|cancel|resubscribe)Task|resubscribe|\w+TaskPushNotificationConfigs?)$/;

/** Reports a method whose arguments or result have changed, where it is passed on or called by a computed name. */
function reportIndirectCalls(context: RuleContext, file: SourceFile): void {
  for (const member of isTestFile(file.path) ? [] : file.members) {
    const [key, user] = [keyOf(member), userOf(member)];
    const isPassedOn =
      !callOf(member) &&
      (isCall(user) ||
        is(user, 'VariableDeclarator', 'ObjectProperty') ||
        /^(bind|call|apply)$/.test(keyOf(user) ?? ''));
    const isIndirect = key === undefined ? callOf(member) !== undefined : isPassedOn && RESHAPED_METHOD.test(key);
    if (isIndirect && holds(member.object, BUS, HANDLER, ...CLIENTS))
      context.report(
        member,
        'blocker',
        'This SDK method is not called by its name here, so its arguments and its result were not rewritten. Call it directly, with 1.x values: `publish` takes an `AgentEvent`, and a client returns a bare result or throws.',
      );
  }
}

function reportMixedValues(context: RuleContext, file: SourceFile): void {
  const lines = new Set<number>();
  for (const { use, key, now } of changedFieldUsesIn(file).filter(({ mayBeOwn }) => mayBeOwn)) {
    const line = lineAt(file.text, startOf(use));
    const message = `This may be the SDK's value or one of your own, so it was not rewritten. In 1.x \`${key}\` has changed: ${now}.`;
    if (!lines.has(line)) context.report(use, 'blocker', message);
    lines.add(line);
  }
}

export const untypedUse = defineRule({
  id: 'a2a-v1/untyped-use',
  title: 'Values whose type is hidden',
  why: "A value that passes through `any`, a cast or a look-alike type cannot be proved to be the SDK's, so it is not rewritten. A 0.3 shape handed to 1.x raises no error: parts arrive empty and states unrecognised.",
  before: 'await client.sendMessage(JSON.parse(text));',
  after: 'await client.sendMessage(SendMessageRequest.fromJSON(JSON.parse(text))); // if the text is 1.0 JSON',
  runOnProject(project, context) {
    for (const [node, { cause, shape }] of unfollowedIn(project)) {
      const advice =
        cause === 'parsed'
          ? "Convert a 0.3 task, message or event with `legacyPushNotificationToV1StreamResponse(json).payload.value` from `@a2a-js/sdk/compat/v0_3`, and 1.0 JSON with its type's `fromJSON`."
          : 'Make sure that it has the 1.x shape: old parts arrive empty, and old states and roles unrecognised.';
      // `agent-card` reports the cards.
      if (shape !== 'AgentCard') context.report(node, severityOf(cause), `${CAUSE_TEXTS[cause]}. ${advice}`);
    }
  },
  run(file, context) {
    reportIndirectCalls(context, file);
    const usesSdk = file.project.mentioning.has(file.path);
    for (const literal of usesSdk ? file.find('ObjectExpression') : []) {
      const isEvent = UPDATE_KINDS.test(stringOf(valueAt(literal, 'kind')) ?? '') && !sdkLiteralOf(literal);
      const isReported = [literal, ...ancestorsOf(literal)].some((node) => unfollowedIn(file.project).has(node));
      if (isEvent && !isReported && expectedAt(literal).own.length === 0)
        context.report(
          literal,
          'check',
          'This looks like a 0.3 event, but was not seen to reach the SDK. If it does, or is compared with one that did, give it the 1.x shape.',
        );
    }
    for (const read of file.members.filter(
      (member) => isComparedWithProtocolWord(member) && !handledIn(file).has(member),
    )) {
      const type = typeAt(read.object);
      const isVague = type.loose || type.unresolved || type.record || castOf(read.object) !== undefined;
      if (!isVague || shapesOf(read.object).length > 0) continue;
      const sources = file.project.flow.sources(read.object);
      const fromSdk = sources.some((value) => value.kind === 'external' && value.library === A2A);
      // What is parsed from the wire keeps its 0.3 form.
      const lost = sources.every(
        (value) => value.kind === 'unknown' || (value.kind === 'external' && !PARSED.test(value.path)),
      );
      if (fromSdk || (usesSdk && lost) || sources.includes(TOO_MIXED))
        context.report(
          read,
          'check',
          `This value has no known type. If it comes from the SDK, its \`${keyOf(read)}\` has changed and this test is never true.`,
        );
    }
    reportMixedValues(context, file);
  },
});
