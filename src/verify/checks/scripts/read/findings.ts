import { type Failure, type Reader, sections, total } from './reading.js';

export const tsc: Reader = (lines, command) => {
  const heading = /^(?:(\S.*?)(?:\((\d+),\d+\): |:(\d+):\d+ - ))?error (TS\d+): (.*)/;
  const failures = sections(lines, heading, /^(?! {2})/).map(
    ({ match: [, file, plain, pretty, name = '', first = ''], body }) => ({
      name,
      file,
      line: Number(plain ?? pretty) || undefined,
      text: [first, ...body.slice(-1)],
    }),
  );
  // After an error in the options or the syntax no types are checked, and a build stops at the first bad project.
  const hasStopped = failures.some(
    ({ name, file = '.json' }) => file.endsWith('.json') || /^TS1(?:0\d\d|1[0-3]\d|16[01]|43\d)$/.test(name),
  );
  return failures.length > 0 ? { failures, complete: !hasStopped && !/ (?:-b|--build)\b/.test(command) } : undefined;
};

export const eslint: Reader = (lines) => {
  const summary = lines.filter((line) => /^✖ \d+ problems? \(/.test(line));
  if (summary.length === 0) return undefined;
  const warningsFail = lines.some((line) => line.startsWith('ESLint found too many warnings'));
  const all: (Failure & { isError: boolean })[] = [];
  let file: string | undefined;
  for (const text of lines) {
    const [, line, severity, rest] = /^ +(\d+):\d+ +(error|warning) +(.*)/.exec(text) ?? [];
    const [message = '', name = 'syntax'] = rest?.split(/ {2,}(?=\S+$)/) ?? [];
    if (line) all.push({ name, file, line: Number(line), text: [message], isError: severity === 'error' });
    else if (/^(?:\/|\S+\.\w+$)/.test(text)) file = text;
  }
  return {
    failures: all.filter(({ isError }) => isError || warningsFail),
    complete: all.length >= total(summary, /(\d+) problem/),
  };
};

/** ESLint as Next.js prints it. */
export const nextLint: Reader = (lines) => {
  const failures = sections(lines, /^\.\/(.+\.\w+)$/, /^$/).flatMap(({ match: [, file], body }) =>
    body.flatMap((text) => {
      const [, line, rest] = /^(\d+):\d+ {2}Error: (.*)/.exec(text) ?? [];
      const [message = '', name = 'syntax'] = rest?.split(/ {2}(?=\S+$)/) ?? [];
      return line ? { name, file, line: Number(line), text: [message] } : [];
    }),
  );
  return failures.length > 0 ? { failures, complete: true } : undefined;
};

export const biome: Reader = (lines, command) => {
  if (!lines.some((line) => /^Checked \d+ file/.test(line))) return undefined;
  const failing = command.includes('--error-on-warnings') ? /^ {2}[×✖!⚠] (.*)/ : /^ {2}[×✖] (.*)/;
  const heading = /^(\S+?\.\w+)(?::(\d+):\d+)? (\w[\w/]*)(?: +[A-Z]+)*(?: +━+)? *$/;
  const failures = sections(lines, heading, /^\S/).flatMap(({ match: [, file, at, name = ''], body }) => {
    const [, message] = failing.exec(body.find((text) => text.trim() !== '') ?? '') ?? [];
    // A finding about a whole file shows a diff, whose first change is its place.
    const line = at ?? body.map((text) => /^ +(\d+) +│ [-+]/.exec(text)?.[1]).find(Boolean);
    return message === undefined
      ? []
      : { name, file, line: Number(line) || undefined, text: name === 'format' ? [] : [message] };
  });
  const isCapped = lines.some((line) => line.startsWith('Diagnostics not shown'));
  return { failures, complete: !isCapped && failures.length >= Math.max(1, total(lines, /^Found (\d+) error/)) };
};

export const oxlint: Reader = (lines, command) => {
  const summary = lines.filter((line) => /^Found \d+ warnings? and \d+ errors?\./.test(line));
  if (summary.length === 0) return undefined;
  const errors = total(summary, /(\d+) error/);
  const warningsFail = errors === 0 || /--(?:deny|max)-warnings/.test(command);
  const heading = new RegExp(`^ {2}[×x${warningsFail ? '⚠!' : ''}] (?:(\\S+\\)): )?(.*)`);
  const failures = sections(lines, heading, /^$/).map(({ match: [, name = 'syntax', message = ''], body }) => {
    const [, file, line] = /^ +(?:╭─|,-)\[(.+):(\d+):\d+\]/.exec(body[0] ?? '') ?? [];
    return { name, file, line: Number(line) || undefined, text: [message] };
  });
  return { failures, complete: failures.length >= errors };
};

export const prettier: Reader = (lines, command) => {
  const listsFiles = /\bprettier\b.* (?:-l|--list-different)\b/.test(command);
  if (!listsFiles && !lines.includes('Checking formatting...')) return undefined;
  const failures = lines.flatMap((text): Failure | [] => {
    const [, unformatted] = (listsFiles ? /^([^[].*\.\w+)$/ : /^\[warn\] (?!Code style|Ignored )(.+)/).exec(text) ?? [];
    if (unformatted) return { name: 'format', file: unformatted, text: [] };
    const [, file, message = '', line] = /^\[error\] (\S+): (.+) \((\d+):\d+\)$/.exec(text) ?? [];
    return file ? { name: 'syntax', file, line: Number(line), text: [message] } : [];
  });
  return { failures, complete: failures.length > 0 };
};

/** The form that most other tools print: `src/a.ts:3:7: message`. */
export const located: Reader = (lines) => {
  const failures = lines.flatMap((text) => {
    const [, file, line, message = ''] = /^ *([^\s:]+\.\w+):(\d+)(?::\d+)?:? +(?:- )?(\S.*)/.exec(text) ?? [];
    return file ? { name: '', file, line: Number(line), text: [message] } : [];
  });
  return failures.length > 0 ? { failures, complete: true } : undefined;
};
