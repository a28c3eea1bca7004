// The patterns by which a user leaves groups out. One that matches nothing is likely misspelt, and gets a warning.
export function trackPatterns(patterns: string[]) {
  const unmatched = new Set(patterns);

  function some(isMatch: (pattern: string) => boolean): boolean {
    const matching = patterns.filter(isMatch);
    for (const pattern of matching) unmatched.delete(pattern);
    return matching.length > 0;
  }

  /** Those that have matched nothing so far. Each is given only once. */
  function takeUnmatched(): string[] {
    const taken = [...unmatched];
    unmatched.clear();
    return taken;
  }
  return { some, takeUnmatched };
}
