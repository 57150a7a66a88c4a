import { generateSync } from 'json-schema-faker';
import { inTime } from './time-limit.js';

/** For each format, a plain value, and then those on which validators are known to part. Hosts can never resolve. */
export const FORMATS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    'date-time': ['2020-02-03T04:05:06Z', '2020-02-03T04:05:06.789+01:00', '2020-02-03T04:05Z', '2020-02-03T04:05:06'],
    date: ['2020-02-03', '2020-02-30'],
    time: ['04:05:06', '04:05'],
    duration: ['P1DT2H', 'P1W2D'],
    email: ['ann@mail.invalid', "o'neil+a@a.mail.invalid", 'ann@localhost'],
    uri: ['https://site.invalid/a?b=c', ' https://site.invalid ', 'mailto:ann@mail.invalid'],
    hostname: ['site.invalid'],
    uuid: ['3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a69', '11111111-1111-1111-1111-111111111111'],
    ipv4: ['192.0.2.1'],
    ipv6: ['2001:db8::1'],
  }),
);

/** A text that is meant to match a pattern, or undefined where the library cannot read it. */
export function textFor(pattern: string, seed: number): string | undefined {
  const text = inTime(() => generateSync({ type: 'string', pattern }, { seed }));
  return typeof text === 'string' ? text : undefined;
}
