import { definePhpRule } from '../../kit/php/rule.js';
import { literalText, valueFor } from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { CLIENT, CLIENT_SESSION, SAMPLING_CONTEXT, SERVER_SESSION } from '../sdk.js';

export const deprecatedFeature = definePhpRule({
  id: 'mcp-php-v2/deprecated-feature',
  title: 'A feature that the protocol has deprecated',
  once: 'per message',
  why: 'Protocol 2026-07-28 deprecates roots, sampling, logging, dynamic client registration and any `includeContext` but `none`. They still work, and each logs one warning a connection.',
  before: "$session->sendLogMessage(LoggingLevel::INFO, 'Started');",
  after: "$logger->info('Started');",
  runOnProject(project, context) {
    const sampling = [
      ...project.calls(SAMPLING_CONTEXT, 'createMessage'),
      ...project.calls(SERVER_SESSION, 'sendSamplingRequest'),
    ];
    const uses: Record<string, readonly PhpNode[]> = {
      roots: [
        ...project.calls(CLIENT, 'onListRoots'),
        ...project.calls(CLIENT_SESSION, 'onListRoots', 'sendRootsListChanged'),
      ],
      sampling: [...project.references(SAMPLING_CONTEXT), ...sampling],
      logging: project.calls(SERVER_SESSION, 'sendLogMessage'),
      'dynamic client registration': project.references('Mcp\\Client\\Auth\\Registration\\DynamicClientRegistration'),
      'any `includeContext` but `none`': sampling.filter(
        (call) => (literalText(valueFor(call, 'includeContext')) ?? 'none') !== 'none',
      ),
    };
    for (const [feature, nodes] of Object.entries(uses)) {
      for (const node of nodes)
        context.report(
          node,
          'info',
          `Protocol 2026-07-28 deprecates ${feature}. It still works, and logs one warning a connection.`,
        );
    }
  },
});
