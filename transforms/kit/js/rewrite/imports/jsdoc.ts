import type { RuleContext } from '../../rule.js';
import { append } from '../../syntax/nodes.js';
import type { SourceFile } from '../../syntax/source-file.js';
import { matchesInComments } from '../comments.js';

import type { Router } from './route.js';

/** JSDoc's `import('x').Name` and `@import { Name } from 'x'`. */
export function routeComments(context: RuleContext, file: SourceFile, router: Router): void {
  for (const [match, place] of matchesInComments(file, /import\((['"])([^'"]+)\1\)\.([\w$]+)/g)) {
    const [, quote, specifier = '', name = ''] = match;
    const home = router.specifiers.test(specifier) ? router.homeOf(specifier, name) : undefined;
    if (home) context.edit(place, `import(${quote}${home.specifier}${quote}).${home.name}`);
  }
  for (const [match, place, comment] of matchesInComments(file, /@import\s*\{([^}]*)\}\s*from\s*(['"])([^'"]+)\2/g)) {
    const [, list = '', quote, specifier = ''] = match;
    if (!router.specifiers.test(specifier)) continue;
    const byHome = new Map<string, string[]>();
    for (const [, name = '', alias = name] of list.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)) {
      const home = router.homeOf(specifier, name) ?? { specifier, name };
      append(byHome, home.specifier, home.name === alias ? alias : `${home.name} as ${alias}`);
    }
    const tags = [...byHome].map(([home, names]) => `@import { ${names.join(', ')} } from ${quote}${home}${quote}`);
    const prefix = /\n([ \t]*\*[ \t]*)$/.exec(match.input.slice(0, match.index))?.[1];
    context.edit(place, tags.join(prefix ? `\n${prefix}` : ` */\n${file.indentAt(comment)}/** `));
  }
}
