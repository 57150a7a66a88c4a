import { defineRule } from '../../kit/js/rule.js';
import { BUS, EVENT_CASES, entryOf } from '../model/schema.js';
import { methodCalls, shapesOf } from '../model/shapes.js';
import { sdkName, surround } from '../rewrite/edits.js';
import { SERVER } from '../targets.js';

export const publish = defineRule({
  id: 'a2a-v1/publish',
  title: 'Events on the bus are wrapped',
  why: 'An event has no `kind` of its own in 1.x, so the bus takes it in a wrapper that says what it is.',
  before: 'bus.publish(message);',
  after: 'bus.publish(AgentEvent.message(message));',
  run(file, context) {
    for (const [event] of methodCalls(file, [BUS], 'publish').map((call) => call.arguments)) {
      const wrapper = event && entryOf(EVENT_CASES, shapesOf(event).join());
      if (event && wrapper) surround(context, event, `${sdkName(file, SERVER, 'AgentEvent')}.${wrapper}(`, ')');
    }
  },
});
