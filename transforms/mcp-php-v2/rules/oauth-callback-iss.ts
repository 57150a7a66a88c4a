import { definePhpRule } from '../../kit/php/rule.js';
import { classesInType, declaredName } from '../../kit/php/syntax/names.js';
import { field, hasSpread, nameNodeOf, returnsOf, sameName, valueFor } from '../../kit/php/syntax/nodes.js';
import { AUTH_CALLBACK, AUTH_CALLBACK_RESULT, OAUTH_CLIENT } from '../sdk.js';

const CHANGE = 'v2 checks the `iss` of the redirect, so login fails without it on a server that says it sends one.';

export const oauthCallbackIss = definePhpRule({
  id: 'mcp-php-v2/oauth-callback-iss',
  title: 'OAuth callbacks must pass on `iss`',
  security: true,
  why: `${CHANGE} A callback that returns the bare code drops it.`,
  before: "return $query['code'];",
  after: "return new AuthorizationCallbackResult(code: $query['code'], iss: $query['iss'] ?? null);",
  runsIn: 'both',
  runOnProject(project, context) {
    const { isA, method } = project.declarations;
    for (const className of project.find('class_declaration', 'anonymous_class').map(declaredName)) {
      const authorize = isA(className, AUTH_CALLBACK) ? method(className, 'authorize') : undefined;
      // One that only ever throws, to redirect the browser, returns no code.
      if (!authorize || returnsOf(authorize).length === 0) continue;
      if (classesInType(field(authorize, 'return_type')).some((name) => sameName(name, AUTH_CALLBACK_RESULT))) continue;
      context.report(
        nameNodeOf(authorize),
        'check',
        `${CHANGE} Return an \`AuthorizationCallbackResult\` with the code and \`iss\`.`,
      );
    }
    for (const call of project.calls(OAUTH_CLIENT, 'exchangeCodeForTokens')) {
      if (!valueFor(call, 'iss', 2) && !hasSpread(call))
        context.report(call, 'check', `${CHANGE} Pass it as the third argument.`);
    }
  },
});
