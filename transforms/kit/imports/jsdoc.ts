import { type Span, startOf } from '../edits.js';
import type { SourceFile } from '../source-file.js';
import { append } from '../syntax.js';

import type { Router } from './route.js';

/** JSDoc's `import('x').Name` and `@import { Name } from 'x'`. */
export function routeComments(file: SourceFile, router: Router): void {
  for (const comment of file.comments) {
    const text = file.textOf(comment);
    const spanOf = (match: RegExpExecArray): Span => ({
      start: startOf(comment) + match.index,
      end: startOf(comment) + match.index + match[0].length,
    });
    for (const match of text.matchAll(/import\((['"])([^'"]+)\1\)\.([\w$]+)/g)) {
      const [, quote, specifier = '', name = ''] = match;
      const home = router.specifiers.test(specifier) ? router.homeOf(specifier, name) : undefined;
      if (home) file.replace(spanOf(match), `import(${quote}${home.specifier}${quote}).${home.name}`);
    }
    for (const match of text.matchAll(/@import\s*\{([^}]*)\}\s*from\s*(['"])([^'"]+)\2/g)) {
      const [, list = '', quote, specifier = ''] = match;
      if (!router.specifiers.test(specifier)) continue;
      const byHome = new Map<string, string[]>();
      for (const [, name = '', alias = name] of list.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)) {
        const home = router.homeOf(specifier, name) ?? { specifier, name };
        append(byHome, home.specifier, home.name === alias ? alias : `${home.name} as ${alias}`);
      }
      const tags = [...byHome].map(([home, names]) => `@import { ${names.join(', ')} } from ${quote}${home}${quote}`);
      const prefix = /\n([ \t]*\*[ \t]*)$/.exec(text.slice(0, match.index))?.[1];
      file.replace(spanOf(match), tags.join(prefix ? `\n${prefix}` : ` */\n${file.indentAt(comment)}/** `));
    }
  }
}
