import { defineRule } from '../../kit/js/rule.js';
import { type Call, calleeName } from '../../kit/js/syntax/nodes.js';
import { isTestFile } from '../../kit/migration.js';
import { v1 } from '../sdk.js';

const NAMES =
  /^(createMessage|listRoots|sendRootsListChanged|sendLoggingMessage|setLoggingLevel|getClient(Capabilities|Version)|registerClient)$/;

export const deprecated = defineRule({
  id: 'mcp-v2/deprecated',
  title: 'Features that v2 deprecates',
  why: 'Sampling, roots, logging, dynamic client registration and the getters for what the handshake said all work as before. They are marked `@deprecated`, as protocol 2026-07-28 moves away from them, so a linter may now object.',
  before: "await server.sendLoggingMessage({ level: 'info', data });",
  after: 'console.error(data);',
  once: true,
  run(file, context) {
    if (isTestFile(file.path)) return;
    const call = file.calls.find(isDeprecated);
    if (call)
      context.report(
        call,
        'info',
        `\`${calleeName(call)}()\` works as before, but v2 marks it deprecated. Nothing needs to change unless your linter objects.`,
      );
  },
});

const isDeprecated = (call: Call): boolean =>
  NAMES.test(calleeName(call) ?? '') && v1.mayBe(call.callee, /^((Mcp)?Server#\.|Client#\.)?\w+$/);
