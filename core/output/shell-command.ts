// A command that is fit to paste into a shell.
import { quote } from "../model/text";

/** The empty quotes part what Pulumi would read as a colour directive, or a CI runner as a command. */
const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''").replace(/(?<=<)(?=\{%)|(?<=##)(?=\[)/g, "''")}'`;

/** `quote` escapes those. It also escapes the three characters that are taken out first, which a shell can be given. */
const hasControlCharacter = (word: string) => /\\[^"\\]/.test(quote(word.replace(/[\\{[]/g, "")));

/** In backticks. Undefined if a word cannot be printed. */
export function shellCommand(words: string[]): string | undefined {
  return words.some(hasControlCharacter) ? undefined : `\`${words.map(shellWord).join(" ")}\``;
}
