/** What belongs to whoever runs sdkshift, and must not be quoted to a repository. */
export interface Private {
  readonly secrets: readonly string[];
  readonly registries: readonly URL[];
  /** The packages that a text mentions and that may be theirs. */
  packagesIn(text: string): string[];
}

const ADDRESS = /\bhttps?:\/\/[^\s'"`<>)]*[^\s'"`<>).,:;]/g;
const NAME = /@?[\w.-]+\/[\w.-]+|[\w.-]+/g;
/** Anything shorter is no secret, and would be found inside ordinary words. */
const SHORTEST_SECRET = 4;

const literal = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');
const asWord = (text: string): RegExp => new RegExp(String.raw`(?<![\w@.-])${literal(text)}(?![\w-]|\.\w)`, 'g');

/** Takes the operator's credentials out of a text, and each registry and package that `named` does not hold. */
export function mask(text: string, { secrets, registries, packagesIn }: Private, named: () => string): string {
  const spellings = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret),
    Buffer.from(secret).toString('base64'),
  ]);
  let masked = text.replace(/(?<=\bhttps?:\/\/)[^\s/@]+@/g, '');
  for (const secret of spellings.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length))
    masked = masked.replace(secret.length < 12 ? asWord(secret) : new RegExp(literal(secret), 'g'), '***');

  const unnamed = registries.filter(({ hostname, host }) => masked.includes(hostname) && !named().includes(host));
  masked = masked.replace(ADDRESS, (address) => {
    const own = unnamed.filter(({ host }) => URL.canParse(address) && new URL(address).host === host);
    if (own.length === 0) return address;
    const base = own.find(({ href }) => href.endsWith('/') && address.startsWith(href))?.href;
    const name = base && /^(?:@[\w.-]+\/)?[\w.-]+/.exec(address.slice(base.length).replace(/%2f/i, '/'))?.[0];
    return name ? `<registry>/${name}` : '<registry>';
  });
  for (const { host, hostname } of unnamed) {
    // A bare word such as `registry`, or the loopback address, means other things too.
    const names = [host, hostname].filter((name) => /[.:]/.test(name) && name !== '127.0.0.1');
    for (const name of names) masked = masked.replace(asWord(name), '<registry>');
  }

  const mentioned = packagesIn(masked);
  if (mentioned.length === 0) return masked;
  const known = new Set([...(named().match(/(?:@[\w.-]+\/)?[\w.-]+/g) ?? []), ...(named().match(NAME) ?? [])]);
  for (const name of mentioned.filter((each) => !known.has(each))) {
    for (const spelling of [name, name.replace('/', '+')]) masked = masked.replace(asWord(spelling), '<package>');
  }
  return masked;
}
