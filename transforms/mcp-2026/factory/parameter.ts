import type * as t from '@babel/types';
import { importsOf } from '../../kit/imports/editor.js';
import { referencesTo } from '../../kit/scope.js';
import { fileOf } from '../../kit/source-file.js';
import { annotationOf, isCall, parametersOf, unwrap } from '../../kit/syntax.js';
import { functionOf, isAvailableAt, isInside, newName, statementOf } from '../code/blocks.js';
import { noFactory, placeOf } from '../refusal.js';
import { SERVER } from '../sdk.js';
import type { Factory, Need } from './need.js';

/** `function start(server) { server.connect(…) }`: the function takes a factory instead, and each caller gives one. */
export function parameterFactory(need: Need, id: t.Identifier, plan: (need: Need) => Factory): Factory {
  const file = fileOf(id);
  const fn = functionOf(id);
  const uses = referencesTo(id);
  const other = uses.find((use) => !isInside(use, need.released));
  if (!fn || other || unwrap(need.server) !== uses.find((use) => isInside(use, [need.server])))
    throw noFactory(
      `The server arrives here as the parameter \`${id.name}\`, built once by the caller, and ${placeOf(other ?? id)} needs that instance`,
    );

  const callers = file.project.flow.facts.callersOf(fn).map(({ site, handoff }) => {
    const server = isCall(site) && !handoff ? site.arguments[parametersOf(fn).indexOf(id)] : undefined;
    if (!server || isInside(site, [fn])) throw noFactory(`It cannot be shown which server ${placeOf(site)} passes in`);
    const lifetime = need.lifetime === 'connection' ? 'connection' : 'process';
    const factory = plan({ server, lifetime, released: [server] });
    if (!factory.needs.every((use) => isAvailableAt(use, statementOf(server))))
      throw noFactory(`What builds the server is out of scope at ${placeOf(site)}`);
    return { server, factory };
  });
  if (callers.length === 0)
    throw noFactory(`The server arrives here as the parameter \`${id.name}\`, and nothing in the repository passes it`);

  return {
    needs: [unwrap(need.server)],
    code: callers.flatMap(({ factory }) => factory.code),
    effects: callers[0]?.factory.effects,
    commit() {
      for (const { factory } of callers) factory.commit();
    },
    print() {
      for (const { server, factory } of callers) {
        const site = fileOf(server);
        site.replace(server, factory.print(site.indentAt(server), statementOf(server)));
      }
      const name = newName([file], 'createServer', 'serverFactory');
      const type = annotationOf(id) ? `: ${importsOf(file).name(SERVER, 'McpServerFactory', 'type')}` : '';
      file.replace(id, name + type);
      return name;
    },
  };
}
