/** Pull requests hold these markers, so every later release must read them. Quoted code cannot end a body. */
const SAID = /<!-- sdkshift:review:v1 ([\w ]*) -->\s*$/;

/** Ends a review, and names the findings that it reported. */
export function reviewMarker(fingerprints: readonly string[]): string {
  return `<!-- sdkshift:review:v1 ${fingerprints.join(' ')} -->`;
}

export function saidIn(reviews: readonly { readonly body: string }[]): Set<string> {
  return new Set(reviews.flatMap(({ body }) => SAID.exec(body)?.[1]?.split(' ') ?? []));
}

export function isReviewed(
  reviews: readonly { readonly sha: string | null; readonly body: string }[],
  head: string,
): boolean {
  return reviews.some(({ sha, body }) => sha === head && SAID.test(body));
}

export function bumpMarker(migration: string): string {
  return `<!-- sdkshift:bump:v1 ${migration} -->`;
}
