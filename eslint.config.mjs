import js from "@eslint/js";
import tseslint from "typescript-eslint";

/** Imports point one way. Each entry gives some files, and what they must not import. */
const HOSTS = ["**/policies/**", "**/transform/**", "**/audit/**", "@pulumi/*"];
const SDK = ["@aws-sdk/*", "@smithy/*"];
const only = (...folders) => ({ regex: `^\\.\\./(?!(${folders.join("|")})(/|$))` });
const LAYERS = [
  ["core/*.ts", { group: [...HOSTS, ...SDK, "./output/*"] }],
  ["core/output/*.ts", { group: [...HOSTS, ...SDK] }],
  ["core/model/*.ts", { group: ["../*", "@*", "node:*", "!node:util"] }],
  ["core/kinds/*.ts", { group: [...HOSTS, ...SDK] }, only("model")],
  ["core/kinds/*/*.ts", { group: [...HOSTS, ...SDK, "../../*", "!../../model"] }],
  ["core/stack/*.ts", { group: [...HOSTS, ...SDK] }, only("model")],
  ["core/aws/*.ts", { group: HOSTS }, only("model")],
  ["policies/*.ts", { group: [...SDK, "**/transform/**", "**/audit/**"] }],
  ["transform/**/*.ts", { group: [...SDK, "**/policies/**", "**/audit/**", "@pulumi/policy"] }],
  ["audit/*.ts", { group: [...SDK, ...HOSTS] }],
];

export default tseslint.config(
  { ignores: ["dist", ".cache", "python"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["index.ts", "cli.ts", "{core,policies,transform,audit}/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/switch-exhaustiveness-check": "error" },
  },
  LAYERS.map(([files, ...patterns]) => ({
    files: [files],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  })),
  {
    files: ["**/*.{mjs,cjs}"],
    languageOptions: {
      globals: {
        process: "readonly",
        console: "readonly",
        require: "readonly",
        exports: "readonly",
        setInterval: "readonly",
      },
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
);
