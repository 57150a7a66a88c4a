import { hasStatus } from '../../github/errors.js';
import type { Pull } from '../../github/pulls.js';
import type { Repository } from '../../github/repositories.js';
import { createReview } from '../../github/reviews.js';
import { composeReview, type Draft } from './compose.js';

/** One comment that GitHub cannot place makes it refuse the whole review, which then goes with all in its body. */
export async function postReview(repository: Repository, pull: Pull, draft: Draft): Promise<void> {
  const review = composeReview(draft);
  try {
    await createReview(repository, pull, review);
  } catch (error) {
    if (!hasStatus(error, 422) || review.comments.length === 0) throw error;
    await createReview(repository, pull, composeReview(draft, 0));
  }
}
