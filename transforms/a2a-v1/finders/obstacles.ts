import { startOf } from '../../kit/edits.js';
import type { Project } from '../../kit/js/project/project.js';
import { isTestFile } from '../../kit/migration.js';
import { copiesIn } from '../boundary/copies.js';
import { isOnEarlySdk, takes } from '../boundary/names.js';
import { requestReadIn } from '../boundary/own-endpoints.js';
import { type Reference, referencesIn } from '../boundary/references.js';

interface Obstacle {
  readonly path: string;
  readonly offset: number;
  readonly message: string;
}

/** The names whose every use the rules can rewrite. */
const REWRITTEN = new Set([
  ...['Part', 'TextPart', 'DataPart', 'FilePart', 'FileWithBytes', 'FileWithUri', 'Message', 'Artifact'],
  ...['Task', 'TaskState', 'TaskStatus', 'TaskStatusUpdateEvent', 'TaskArtifactUpdateEvent'],
  ...['MessageSendParams', 'MessageSendConfiguration', 'TaskQueryParams', 'TaskIdParams'],
  ...['AgentCard', 'AgentSkill', 'AgentCapabilities', 'AgentProvider', 'AGENT_CARD_PATH'],
  ...['AgentExecutor', 'RequestContext', 'ExecutionEventBus', 'DefaultRequestHandler', 'InMemoryTaskStore'],
  ...['TaskStore', 'agentCardHandler', 'jsonRpcHandler', 'UserBuilder', 'ClientFactory', 'Client'],
]);

export const RUNS_TASKS =
  '1.x runs tasks by other rules. It ignores `final`, wants each turn to open with its task, stops listening when `execute` returns, and answers at once where a 0.3 caller leaves `blocking` out.';

function obstacleTo({ file, form, names, specifier }: Reference): string | undefined {
  if (form !== 'import') return 'This stands in for 0.3, or loads the SDK in a way that cannot be followed.';
  if (typeof names === 'string')
    return 'This module is passed on as a whole, and 1.x reshapes or drops many of its names.';
  const lost = names.find((name) => !REWRITTEN.has(name) || isOnEarlySdk(file));
  if (lost) return `\`${lost}\` is gone or works differently in 1.x, and its uses are not rewritten.`;
  if (specifier.endsWith('/client') && file.project.settings.a2aLegacyCompat)
    return 'A 1.x client refuses replies that 0.3 took, and calls an agent whose card says 0.2 with the methods of 1.0.';
  return undefined;
}

/** What rules out a rewrite to 1.x values, and needs no analysis to be seen. */
export function obstaclesIn(project: Project): Obstacle[] {
  const found: Obstacle[] = [];
  for (const reference of project.moving.flatMap(referencesIn)) {
    const message = obstacleTo(reference);
    if (message) found.push({ path: reference.file.path, offset: startOf(reference.span), message });
  }
  for (const copy of copiesIn(project).all) {
    const serves = takes(copy, 'jsonRpcHandler') && takes(copy, 'agentCardHandler');
    const isOwnWire = !serves && (takes(copy, 'DefaultRequestHandler') || !takes(copy, 'ClientFactory'));
    const own = requestReadIn(copy) ?? (isOwnWire ? { path: copy.model.path, offset: 0 } : undefined);
    if (own)
      found.push({
        ...own,
        message: 'Your own code, or another package, passes these values to peers, and expects their 0.3 form.',
      });
  }
  for (const path of [...project.exposed].filter((other) => !project.held.has(other))) {
    const text = project.tree.read(path) ?? '';
    const [marks, message] = isTestFile(path)
      ? [
          /\b(publish|execute|sendMessage\w*)\b/,
          "This test makes up or inspects the SDK's values, which is not rewritten.",
        ]
      : [/\bfinal:/, RUNS_TASKS];
    const mark = marks.exec(text);
    if (mark) found.push({ path, offset: mark.index, message });
  }
  return found;
}
