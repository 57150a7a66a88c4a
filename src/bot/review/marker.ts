import type { PostedReview } from '../../github/reviews.js';

/** Pull requests hold these markers, so every later release must read them. Quoted code cannot end a body. */
const REVIEW_MARKER = /<!-- sdkshift:review:v1 ([\w ]*) -->\s*$/;

/** Ends a review, and names the findings that it reported. */
export function reviewMarker(fingerprints: readonly string[]): string {
  return `<!-- sdkshift:review:v1 ${fingerprints.join(' ')} -->`;
}

export function reportedFingerprints(reviews: readonly { readonly body: string }[]): Set<string> {
  return new Set(reviews.flatMap(({ body }) => REVIEW_MARKER.exec(body)?.[1]?.split(' ') ?? []));
}

export function isReviewed(reviews: readonly PostedReview[], head: string): boolean {
  return reviews.some(({ sha, body }) => sha === head && REVIEW_MARKER.test(body));
}

export function bumpMarker(migration: string): string {
  return `<!-- sdkshift:bump:v1 ${migration} -->`;
}
