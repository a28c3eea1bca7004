// Takes secrets out of what is printed and written.
import { mapSizes, type PlannedSizes } from "../model/sizes";
import { CONCEALED, quote } from "../model/text";
import type { Secrets } from "./secrets";

export const NO_SECRETS: Secrets = { texts: [], sizes: [] };

const literal = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export function conceal(message: string, { texts, sizes }: Secrets): string {
  // Each text as it stands, inside JSON, and inside a shell's quotes.
  const forms = texts.flatMap((text) => [text, quote(text).slice(1, -1), text.replaceAll("'", "'\\''")]);
  const patterns = [
    ...forms.sort((a, b) => b.length - a.length).map((text) => `(?<!\\w)${literal(text)}(?!\\w)`),
    ...sizes.map((size) => `(?<![\\w.-])${size}(?![\\w-]|\\.\\d)`),
  ];
  return patterns.length > 0 ? message.replace(new RegExp(patterns.join("|"), "g"), CONCEALED) : message;
}

/** Null for a size that is secret or not known. */
export const shownSize = (size: unknown, { sizes }: Secrets): number | null =>
  typeof size === "number" && !sizes.includes(size) ? size : null;

export const shownSizes = (sizes: PlannedSizes | undefined, secrets: Secrets) =>
  sizes ? mapSizes((name) => shownSize(sizes[name], secrets)) : null;
