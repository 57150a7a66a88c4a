import { RateLimited } from '../../../github/errors.js';

/**
 * Without the database a worker knows neither its share of GitHub's limits nor that a job is still its own. So an
 * outage acts as a rate limit does: the job ends at its next request, and comes again without counting as a failure.
 */
export class DatabaseDown extends RateLimited {
  constructor(reason: string) {
    super(1000);
    this.message = `The database does not answer (${reason}).`;
  }
}
