// Reads the manual, so that tests can run what it says.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./tools";

/** A page's sections, by their anchors. */
export function sectionsOf(page) {
  const anchorOf = (text) => text.split("\n")[0].toLowerCase().replace("/", "").replaceAll(" ", "-");
  const sections = readFileSync(join(root, "docs", page), "utf8").split(/\n###? /);
  return new Map(sections.map((text) => [anchorOf(text), text]));
}

/** The first code block in a language. */
export const blockIn = (text, language = "\\w+") => new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(text)[1];
