/**
 * Renews a job's lease for as long as `work` runs. The signal is aborted when the lease is lost, and when it has gone
 * unrenewed for so long that it soon may be: this worker must have stopped before another starts.
 */
export async function underLease<T>(
  leaseMs: number,
  renew: () => Promise<boolean>,
  work: (lost: AbortSignal) => Promise<T>,
): Promise<T> {
  const lost = new AbortController();
  const lose = (): void => lost.abort(new Error('The job may have gone to another worker.'));
  const expiry = setTimeout(lose, leaseMs * (2 / 3));
  const heartbeat = setInterval(() => {
    renew().then(
      (isOurs) => (isOurs ? expiry.refresh() : lose()),
      () => undefined,
    );
  }, leaseMs / 10);
  try {
    return await work(lost.signal);
  } finally {
    clearInterval(heartbeat);
    clearTimeout(expiry);
  }
}
