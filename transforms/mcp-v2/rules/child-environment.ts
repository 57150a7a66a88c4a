import { resolved } from '../../kit/js/analysis/bindings.js';
import { valuesAt, writtenNodeOf } from '../../kit/js/analysis/origins.js';
import { defineRule } from '../../kit/js/rule.js';
import { is, spreadsOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { predates } from '../releases.js';
import { constructorCalls } from '../transports/constructions.js';

export const childEnvironment = defineRule({
  id: 'mcp-v2/child-environment',
  title: 'A child server inherits a few more variables',
  why: 'Before 1.15.1, the `env` of `StdioClientTransport` was all that the child got. v2 puts it over `HOME`, `PATH`, `USER` and a few others.',
  before: 'new StdioClientTransport({ command, env: { TOKEN } });',
  after: "new StdioClientTransport({ command, env: { HOME: '', TOKEN } });",
  once: true,
  run(file, context) {
    if (isTestFile(file.path) || !predates(file, 'mergedEnvironment')) return;
    for (const call of constructorCalls(file, 'StdioClientTransport')) {
      const isNarrow = valuesAt(call.arguments[0], 'env')
        .map(writtenNodeOf)
        .some(
          (env) =>
            is(env, 'ObjectExpression') &&
            !spreadsOf(env).some(({ argument }) =>
              /process\.env|getDefaultEnvironment/.test(fileOf(env).textOf(resolved(argument))),
            ),
        );
      if (isNarrow)
        context.report(
          call,
          'check',
          'Beside this `env`, the child now gets your `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`. Set any that it must not see to an empty string.',
        );
    }
  },
});
