import { isTestFile } from '../../kit/packages.js';
import { defineRule } from '../../kit/rule.js';
import { CALLS, calleeName } from '../../kit/syntax.js';
import { pathsOf } from '../sdk.js';

const NAMES =
  /^(createMessage|listRoots|sendRootsListChanged|sendLoggingMessage|setLoggingLevel|getClient(Capabilities|Version)|registerClient)$/;

export const deprecated = defineRule({
  id: 'mcp-v2/deprecated',
  title: 'Features that v2 deprecates',
  why: 'Sampling, roots, logging, dynamic client registration and the getters for what the handshake said all work as before. They are marked `@deprecated`, as protocol 2026-07-28 moves away from them, so a linter may now object.',
  before: "await server.sendLoggingMessage({ level: 'info', data });",
  after: 'console.error(data);',
  once: true,
  run(file) {
    if (isTestFile(file.path)) return;
    const call = file
      .find(...CALLS)
      .find(
        (found) =>
          NAMES.test(calleeName(found) ?? '') &&
          pathsOf(found.callee).some((path) => /^((Mcp)?Server#\.|Client#\.)?\w+$/.test(path)),
      );
    if (call)
      file.followUp(
        call,
        'info',
        `\`${calleeName(call)}()\` works as before, but v2 marks it deprecated. Nothing needs to change unless your linter objects.`,
      );
  },
});
