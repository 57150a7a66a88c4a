import type * as t from '@babel/types';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { annotationOf, isCall, parametersOf, unwrap } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { functionOf, isInside, statementOf } from '../../kit/js/syntax/statements.js';
import { fileAndLineOf, noFactory } from '../entries/refusal.js';
import { SERVER } from '../sdk.js';
import { firstOutOfReach, reserveName } from '../syntax/bindings.js';
import type { Factory, FactoryNeed } from './contract.js';

/** `function start(server) { server.connect(…) }`: the function takes a factory instead, and each caller gives one. */
export function parameterFactory(need: FactoryNeed, id: t.Identifier, plan: (need: FactoryNeed) => Factory): Factory {
  const file = fileOf(id);
  const fn = functionOf(id);
  const uses = referencesTo(id);
  const other = uses.find((use) => !isInside(use, need.released));
  if (!fn || other || unwrap(need.server) !== uses.find((use) => isInside(use, [need.server])))
    throw noFactory(
      `The server arrives here as the parameter \`${id.name}\`, built once by the caller, and ${fileAndLineOf(other ?? id)} needs that instance`,
    );

  const callers = file.project.flow.facts.callersOf(fn).map(({ site, handoff }) => {
    const server = isCall(site) && !handoff ? site.arguments[parametersOf(fn).indexOf(id)] : undefined;
    if (!server || isInside(site, [fn]))
      throw noFactory(`It cannot be shown which server ${fileAndLineOf(site)} passes in`);
    const lifetime = need.lifetime === 'connection' ? 'connection' : 'process';
    const factory = plan({ server, lifetime, released: [server] });
    if (firstOutOfReach(factory.outerNames, statementOf(server)))
      throw noFactory(`What builds the server is out of scope at ${fileAndLineOf(site)}`);
    return { server, factory };
  });
  if (callers.length === 0)
    throw noFactory(`The server arrives here as the parameter \`${id.name}\`, and nothing in the repository passes it`);

  return {
    outerNames: [unwrap(need.server)],
    code: callers.flatMap(({ factory }) => factory.code),
    effects: callers[0]?.factory.effects,
    commit() {
      for (const { factory } of callers) factory.commit?.();
    },
    print(context) {
      for (const { server, factory } of callers)
        context.edit(server, factory.print(context, fileOf(server).indentAt(server), statementOf(server)));
      const name = reserveName([file], 'createServer', 'serverFactory');
      const type = annotationOf(id) ? `: ${importsOf(file).name(SERVER, 'McpServerFactory', 'type')}` : '';
      context.edit(id, name + type);
      return name;
    },
  };
}
