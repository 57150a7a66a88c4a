import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { v1 } from '../sdk.js';

export const authorizationHeader = defineRule({
  id: 'mcp-v2/authorization-header',
  title: "A provider's token overrides a fixed `Authorization` header",
  why: 'Given both, a v1 transport sent the header from `requestInit`. A v2 transport sends the token of `authProvider` whenever there is one.',
  before: 'new StreamableHTTPClientTransport(url, { authProvider, requestInit: { headers: { Authorization } } });',
  after: 'new StreamableHTTPClientTransport(url, { requestInit: { headers: { Authorization } } });',
  security: true,
  run(file, context) {
    const { flow } = file.project;
    for (const call of v1.constructions(file, 'StreamableHTTPClientTransport', 'SSEClientTransport')) {
      const options = call.arguments.slice(1).flatMap(sourcesOf);
      const hasBoth = options.some((given) => {
        const headers = flow
          .member(flow.member([given], 'requestInit'), 'headers')
          .filter(({ kind }) => kind === 'written');
        const fixed = ['Authorization', 'authorization'].flatMap((name) => flow.member(headers, name));
        return fixed.some(({ kind }) => kind !== 'unknown') && flow.member([given], 'authProvider').length > 0;
      });
      if (!hasBoth) continue;
      context.report(
        call,
        'check',
        "Once `authProvider` has a token, it is now sent in place of this transport's own `Authorization` header. Pass only the one that should count.",
      );
      // A file's transports are nearly always given the same options.
      return;
    }
  },
});
