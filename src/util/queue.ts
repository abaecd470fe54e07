/** Returns a function that runs the jobs it is given in order. One that fails does not stop the rest. */
export function oneAtATime(): <T>(job: () => T | Promise<T>) => Promise<T> {
  let latest: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = latest.then(job);
    latest = result.catch(() => undefined);
    return result;
  };
}
