import { defineRule } from '../../kit/js/rule.js';
import { entryPlansOf } from '../entries/plans.js';

export const httpRoute = defineRule({
  id: 'mcp-2026/http-route',
  title: 'A route cannot be split safely',
  why: '2026 requests must leave a route after every check of the caller and before anything is decided by the session. Where no such place can be shown, the route is left on the 2025 protocol.',
  before: 'if (!sessionId) {\n  if (!isAllowed(req)) return res.sendStatus(401);\n  await openSession();\n}',
  after:
    'if (!isAllowed(req)) return res.sendStatus(401);\nif (!(await isLegacyRequest(request, req.body))) return mcp(req, res, req.body);\nif (!sessionId) await openSession();',
  security: true,
  runOnProject(project, context) {
    for (const { at, refusal } of entryPlansOf(project).refusals) {
      if (refusal.about !== 'route') continue;
      context.report(
        at,
        'blocker',
        `${refusal.message}. The route stays on the 2025 protocol: after its checks, send requests for which \`isLegacyRequest()\` is false to \`createMcpHandler(factory, { legacy: 'reject' })\`.`,
      );
    }
  },
});
