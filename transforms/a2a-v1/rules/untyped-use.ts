import { CROWD } from '../../kit/flow/values.js';
import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { followUp, type SourceFile } from '../../kit/source-file.js';
import {
  ancestorsOf,
  callOf,
  is,
  isCall,
  keyOf,
  MEMBERS,
  type Member,
  stringOf,
  userOf,
  valueAt,
} from '../../kit/syntax.js';
import { castOf } from '../model/casts.js';
import { comparedWith } from '../model/conditions.js';
import { isWord } from '../model/enums.js';
import { type Gap, gapsIn } from '../model/gaps.js';
import { A2A } from '../model/library.js';
import { takenIn } from '../model/reads.js';
import { BUS, CLIENTS, HANDLER, shapeOfKind } from '../model/schema.js';
import { claimOf, holds, PARSED, shapesOf } from '../model/shapes.js';
import { expectedAt, typeAt } from '../model/types.js';
import { agentCard } from './agent-card.js';

const CAUSES: Readonly<Record<Gap, string>> = {
  any: 'This reaches the SDK through `any` or a cast, so it was not rewritten',
  borrowed: 'This test passes 0.3 JSON that the program builds to code that now reads 1.x values',
  'own-type': 'This reaches the SDK under a type of your own, so it was not rewritten',
  'into-own-type': 'This SDK value goes to a type of your own that still has `kind`, which was not rewritten',
  outside: 'This comes from outside the code and goes to the SDK as it is',
  parsed: 'This is parsed JSON, and the code that takes it now expects a 1.x value',
  pieced: 'This is put together under a computed `kind`, so neither it nor its pieces were rewritten',
  unrecognised: 'This may reach the SDK, but has none of its shapes, so it was not rewritten',
  untraced: 'It could not be seen where this comes from before it reaches the SDK',
};

const UPDATE_KINDS = /^(status|artifact)-update$/;

/** Whether a member is compared with one of the protocol's own words. */
function isTelling(read: Member): boolean {
  const user = userOf(read);
  const tests = is(user, 'SwitchStatement') ? user.cases.map(({ test }) => test) : [comparedWith(read)];
  return tests.some((test) => {
    if (!test) return false;
    if (keyOf(read) === 'state') return keyOf(read.object) === 'status' && isWord(test, 'TaskState');
    return keyOf(read) === 'role'
      ? stringOf(test) === 'agent'
      : keyOf(read) === 'kind' && shapeOfKind(stringOf(test)) !== undefined;
  });
}

const RESHAPED_METHOD =
  /^(publish|sendMessage\w*|(get|cancel|resubscribe)Task|resubscribe|\w+TaskPushNotificationConfigs?)$/;

/** Reports a method whose arguments or result have changed, where it is passed on or called by a computed name. */
function reportIndirectCalls(file: SourceFile): void {
  for (const member of isTestFile(file.path) ? [] : file.find(...MEMBERS)) {
    const [key, user] = [keyOf(member), userOf(member)];
    const isPassedOn =
      !callOf(member) &&
      (isCall(user) ||
        is(user, 'VariableDeclarator', 'ObjectProperty') ||
        /^(bind|call|apply)$/.test(keyOf(user) ?? ''));
    const isIndirect = key === undefined ? callOf(member) !== undefined : isPassedOn && RESHAPED_METHOD.test(key);
    if (isIndirect && holds(member.object, BUS, HANDLER, ...CLIENTS))
      file.followUp(
        member,
        'blocker',
        'This SDK method is not called by its name here, so its arguments and its result were not rewritten. Call it directly, with 1.x values: `publish` takes an `AgentEvent`, and a client returns a bare result or throws.',
      );
  }
}

export const untypedUse = defineRule({
  id: 'a2a-v1/untyped-use',
  title: 'Values whose type is hidden',
  why: "A value that passes through `any`, a cast or a look-alike type cannot be proved to be the SDK's, so it is not rewritten. A 0.3 shape handed to 1.x raises no error: parts arrive empty and states unrecognised.",
  before: 'await client.sendMessage(JSON.parse(text));',
  after: 'await client.sendMessage(SendMessageRequest.fromJSON(JSON.parse(text))); // if the text is 1.0 JSON',
  runOnProject(project) {
    for (const [node, { gap, shape }] of gapsIn(project)) {
      const severity = gap === 'untraced' || gap === 'unrecognised' ? 'check' : 'blocker';
      if (shape === 'AgentCard')
        followUp(
          node,
          severity,
          `${CAUSES[gap]}. A 0.3 card needs \`parseLegacyAgentCard\` from \`@a2a-js/sdk/compat/v0_3/client\`; if this agent serves it, add each interface with \`protocolVersion: '1.0'\` too.`,
          agentCard,
        );
      else if (gap === 'parsed')
        followUp(
          node,
          severity,
          `${CAUSES[gap]}. Convert a 0.3 task, message or event with \`legacyPushNotificationToV1StreamResponse(json).payload.value\` from \`@a2a-js/sdk/compat/v0_3\`, and 1.0 JSON with its type's \`fromJSON\`.`,
        );
      else
        followUp(
          node,
          severity,
          `${CAUSES[gap]}. Make sure that it has the 1.x shape: old parts arrive empty, and old states and roles unrecognised.`,
        );
    }
  },
  run(file) {
    reportIndirectCalls(file);
    const usesSdk = file.project.mentioning.has(file.path);
    for (const literal of usesSdk ? file.find('ObjectExpression') : []) {
      const isEvent = UPDATE_KINDS.test(stringOf(valueAt(literal, 'kind')) ?? '') && !claimOf(literal);
      const isReported = [literal, ...ancestorsOf(literal)].some((node) => gapsIn(file.project).has(node));
      if (isEvent && !isReported && expectedAt(literal).own.length === 0)
        file.followUp(
          literal,
          'check',
          'This looks like a 0.3 event, but was not seen to reach the SDK. If it does, or is compared with one that did, give it the 1.x shape.',
        );
    }
    for (const read of file.find(...MEMBERS).filter((member) => isTelling(member) && !takenIn(file).has(member))) {
      const type = typeAt(read.object);
      const isVague = type.loose || type.unresolved || type.record || castOf(read.object) !== undefined;
      if (!isVague || shapesOf(read.object).length > 0) continue;
      const sources = file.project.flow.sources(read.object);
      const fromSdk = sources.some((value) => value.kind === 'external' && value.library === A2A);
      // What is parsed from the wire keeps its 0.3 form.
      const lost = sources.every(
        (value) => value.kind === 'unknown' || (value.kind === 'external' && !PARSED.test(value.path)),
      );
      if (fromSdk || (usesSdk && lost) || sources.includes(CROWD))
        file.followUp(
          read,
          'check',
          `This value has no known type. If it comes from the SDK, its \`${keyOf(read)}\` has changed and this test is never true.`,
        );
    }
  },
});
