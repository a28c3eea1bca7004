// What Pulumi.yaml says of a project.
import type * as Yaml from "js-yaml";
import { at, attempt } from "../model/values";

const LANGUAGES = ["nodejs", "python", "go", "dotnet", "java", "yaml"] as const;
export type Language = (typeof LANGUAGES)[number];

/** `text` is that of Pulumi.yaml, where the runtime is a name, or an object that has one. */
export function languageIn(text: string): Language | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only a finding needs it
  const { load } = require("js-yaml") as typeof Yaml;
  const runtime = attempt(() => at(load(text), "runtime"));
  const name = typeof runtime === "string" ? runtime : at(runtime, "name");
  return LANGUAGES.find((language) => language === name);
}
