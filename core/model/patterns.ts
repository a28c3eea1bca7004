// The patterns by which a user names groups, in a waiver or to leave them out.
import type { About } from "./resource";

/** Only a pattern that is written as a URN is tried on the URN, or `*prod*` would match all of a stack named prod. */
export function matches(pattern: string, { urn, name }: About): boolean {
  const isForUrn = pattern.startsWith("urn:") || pattern.includes("::");
  return matchesText(pattern, name) || (isForUrn && matchesText(pattern, urn));
}

/** A `*` stands for any text, and `\*` for a star. */
export function matchesText(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll("\\*", "*"));
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  const inOrder = rest.every((piece) => {
    const found = text.indexOf(piece, position);
    position = found + piece.length;
    return found >= 0;
  });
  return text.startsWith(first) && inOrder && text.slice(position).endsWith(last);
}

/** A pattern that matches nothing is likely misspelt, and gets a warning. */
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
