import { type Hint, quotedWords, shapeIn } from './hint.js';

// Text is matched, not parsed: a wrong hint costs a placeholder that nothing reads.

/** `process.env.A`, `env['A']` and `requireEnv('A')`, with a call around it and what follows. */
const READ =
  /(?:\b([\w.]{1,20})\(\s*)?(?:\bprocess\.env\??\.(\w+)|\benv\??\.([A-Z][A-Z\d_]+)\b|\b(?:process\.)?env\[['"`](\w+)['"`]\]|\b\w{0,30}(?:[eE]nv|[rR]equire|[cC]onfig|[sS]ecret)[\w.]{0,30}\(\s*['"`]([A-Z][A-Z\d_]+)['"`])(?=([^;]{0,80}))/g;
const DESTRUCTURING = /\{([^{}]{1,2000})\}\s*=\s*(?:process\.)?env\b(?!\.)/g;
/** `A: z.string().url()` and `A: url({ … })`, up to the next key or the end of the object. */
const SCHEMA_KEY =
  /\b([A-Z][A-Z\d_]+)['"]?:\s*(\w+\s*[.(][\s\S]{0,400}?)(?=\b[A-Z][A-Z\d_]+['"]?:|\n\s*\}\s*[);]|$|;)/g;
const HAS_SCHEMA = /\bprocess\.env\b(?![.[?])|\b(?:cleanEnv|createEnv)\b/;
const DEFAULT = /^\s*(?:\?\?|\|\||,)\s*(?:['"`][^'"`]|\d|true|false)/;

/** The variables that a script reads. */
export function variablesInSource(text: string): Hint[] {
  return [...(HAS_SCHEMA.test(text) ? inSchemas(text) : []), ...destructured(text), ...reads(text)];
}

function reads(text: string): Hint[] {
  return [...text.matchAll(READ)].flatMap(([, around = '', ...rest]): Hint[] => {
    const [name, after = ''] = [rest.slice(0, -1).find(Boolean), rest.at(-1)];
    if (!name || /^\s*=(?!=)/.test(after)) return [];
    // What is compared with a word chooses between ways to run.
    const isOptional = DEFAULT.test(after) || /^\s*[!=]==?\s*['"`]\w/.test(after);
    return [{ name, shape: shapeIn(around), ...(isOptional && { required: false }) }];
  });
}

function destructured(text: string): Hint[] {
  return [...text.matchAll(DESTRUCTURING)]
    .flatMap(([, names = '']) => names.replace(/\/\/.*/g, '').split(','))
    .flatMap((part) => {
      const name = /^\s*(\w+)/.exec(part)?.[1];
      return name ? [{ name, ...(/=\s*(?!''|"")\S/.test(part) && { required: false }) }] : [];
    });
}

function inSchemas(text: string): Hint[] {
  return [...text.matchAll(SCHEMA_KEY)].flatMap(([, name = '', schema = '']): Hint[] => {
    if (schema.startsWith('process.env')) return [];
    const code = schema.replace(/\/\/.*|(["'`]).*?\1/g, '');
    const choices = quotedWords(
      /(?:enum\(|choices:|picklist\(|literal\(|valid\()\s*\[?([^\])]*)/.exec(schema)?.[1] ?? '',
    );
    const least = /\.(?:min|length|gte)\((\d+)/.exec(code)?.[1];
    return [
      {
        name,
        required: !/\b(?:optional|nullish|default|prefault|catch)\b/.test(code),
        shape: shapeIn(code),
        prefix: /\.(?:startsWith\(["'`]|regex\(\/\^)([\w-]{1,30})(?![\w?*{-])/.exec(schema)?.[1],
        ...(choices.length > 0 && { choices }),
        ...(least && { least: Number(least) }),
      },
    ];
  });
}
