// Names and reasons come from users, and go to terminals, CI logs and Markdown. They must stay plain text in each.

/** Stands in the place of a secret. */
export const CONCEALED = "[secret]";

/** Every value that may be a secret goes into a message through this function. */
export const shown = (value: string | number | undefined, isSecret: boolean): string =>
  isSecret ? CONCEALED : String(value);

/** The same for a size in JSON, which is null if it is a secret or not known. */
export const shownInJson = (size: unknown, isSecret: boolean): number | null =>
  typeof size === "number" && !isSecret ? size : null;

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * One line of JSON that is safe to print: without control characters, line breaks or reordering marks, and without
 * `<{%`, which Pulumi reads as a colour directive, or `##[`, which CI runners read as a command.
 */
export const quote = (value: unknown): string =>
  (JSON.stringify(value) ?? "undefined").replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|(?<=<)\{(?=%)|(?<=##)\[/g,
    escape,
  );

export const markdown = (text: string): string =>
  text
    .replace(/[\\`*_[\]<>|&~#!@$:]|(?<=www)\./gi, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/\r\n?|\n/g, "<br>");
