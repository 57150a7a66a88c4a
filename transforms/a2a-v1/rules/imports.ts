import { routeComments } from '../../kit/js/rewrite/imports/jsdoc.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { type Router, routeImports } from '../../kit/js/rewrite/imports/route.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { defineRule } from '../../kit/js/rule.js';
import { is } from '../../kit/js/syntax/nodes.js';
import { homeOf } from '../finders/sdk-exports.js';
import { SDK_SPECIFIER } from '../targets.js';

export const imports = defineRule({
  id: 'a2a-v1/imports',
  title: 'Imports take the 1.x names',
  why: 'Request types are renamed. `TextPart` and its kin, which 1.x lacks, become helper types that narrow `Part`.',
  before: "import type { MessageSendParams } from '@a2a-js/sdk';",
  after: "import type { SendMessageRequest } from '@a2a-js/sdk';",
  run(file, context) {
    const router: Router = {
      specifiers: SDK_SPECIFIER,
      homeOf: (specifier, name) => homeOf(file, specifier, name),
      exportsOf: () => [],
    };
    const moves = moduleUsesOf(file).some(
      (use) =>
        SDK_SPECIFIER.test(use.specifier) &&
        (is(use.node, 'ExportAllDeclaration') ||
          (namesTakenBy(use)?.some(({ name }) => router.homeOf(use.specifier, name)) ??
            !is(use.node, 'ImportDeclaration'))),
    );
    if (!moves) return routeComments(context, file, router);
    routeImports(context, file, router);
  },
});
