// A program that serves the transform can block its event loop for minutes, as with a build. An ordinary timer would then
// fire before an answer that came long ago is read.

const TICK_MILLISECONDS = 100;

/** Calls `expire` once this process has been free to listen for that long. Gives a function that cancels it. */
export function startPatientTimer(seconds: number, expire: () => void): () => void {
  let ticksLeft = (seconds * 1000) / TICK_MILLISECONDS;
  const timer = setInterval(() => {
    ticksLeft -= 1;
    if (ticksLeft > 0) return;
    clearInterval(timer);
    expire();
  }, TICK_MILLISECONDS);
  timer.unref();
  return () => clearInterval(timer);
}
