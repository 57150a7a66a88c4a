const CODE_POINTS = 'zod 4 counts the code points of a string where zod 3 counted UTF-16 units, so an emoji is shorter';
const FILLS_DEFAULT = 'zod 4 fills in a default here when the key is left out, so an update would overwrite that field';
const SKIPS_MISSING = 'zod 4 treats a key that is left out differently here, and runs an async function twice';
const COERCES = 'zod 4 requires a coerced key that zod 3 let a caller leave out, and refuses `Infinity`';

/** What is known to change, by construct, for telling people. The allow-list alone decides what is proven. */
export const DIFFERENCES: ReadonlyMap<string, string> = new Map([
  ['string.min', CODE_POINTS],
  ['string.max', CODE_POINTS],
  ['string.length', CODE_POINTS],
  ['int', "zod 4's `.int()` refuses integers past 2^53 unless both ends are bounded anyway"],
  [
    'uuid',
    "zod 4's `.uuid()` refuses ids whose version or variant digits are not those of RFC 9562, which `.guid()` accepts",
  ],
  ['datetime', "zod 4's `.datetime()` may refuse a time with no seconds, and is advertised with a pattern"],
  ['email', "zod 4's `.email()` is advertised with a pattern"],
  ['url', "zod 4's `.url()` trims the value"],
  ['default', 'zod 4 returns a default without checking it against the schema'],
  ['defaulted.optional', FILLS_DEFAULT],
  ['defaulted.nullish', FILLS_DEFAULT],
  [
    'partial',
    "zod 4's `.partial()` fills in the defaults of keys that are left out, so an update would overwrite them",
  ],
  ['refine', SKIPS_MISSING],
  ['superRefine', SKIPS_MISSING],
  ['transform', SKIPS_MISSING],
  ['preprocess', SKIPS_MISSING],
  ['tuple', 'v2 advertises a tuple in a dialect that v1 clients misread'],
  ['coerce.boolean', COERCES],
  ['coerce.string', COERCES],
  ['coerce.number', COERCES],
]);
