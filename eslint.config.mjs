import js from "@eslint/js";
import tseslint from "typescript-eslint";

/** Imports point one way. Each entry gives some files, and what they must not import. */
const HOSTS = ["**/policies/**", "**/transform/**", "**/audit/**", "@pulumi/*"];
const SDK = ["@aws-sdk/*", "@smithy/*"];
/** From a file that lies `depth` folders below core/, only these other folders of the core may be imported. */
const only = (depth, ...folders) => ({ regex: `^(\\.\\./){${depth}}(?!(${folders.join("|")})(/|$))` });
const inCore = { group: [...HOSTS, ...SDK] };
const LAYERS = [
  ["core/*.ts", { group: [...HOSTS, ...SDK, "./output/*", "./advice/*", "./preview/*", "./removals/*"] }],
  ["core/output/**/*.ts", inCore],
  ["core/advice/*.ts", inCore, only(1, "check", "run", "plan", "match", "catalog", "kinds", "stack", "model")],
  ["core/preview/*.ts", inCore, only(1, "removals", "check", "run", "plan", "match", "catalog", "kinds", "model")],
  ["core/removals/*.ts", inCore, only(1, "run", "plan", "match", "catalog", "kinds", "model")],
  ["core/plan/*.ts", inCore, only(1, "run", "match", "catalog", "kinds", "model")],
  ["core/match/*.ts", inCore, only(1, "run", "aws", "stack", "catalog", "kinds", "model")],
  ["core/kinds/*.ts", inCore, only(1, "model")],
  ["core/kinds/*/*.ts", inCore, only(2, "model")],
  ["core/stack/*.ts", inCore, only(1, "model")],
  ["core/aws/*.ts", { group: HOSTS }, only(1, "model")],
  ["core/model/*.ts", { group: ["../*", "@*", "node:*", "!node:util"] }],
  ["core/model/*/*.ts", { group: ["../../*", "@*", "node:*"] }],
  ["policies/**/*.ts", { group: [...SDK, "**/transform/**", "**/audit/**"] }],
  ["transform/**/*.ts", { group: [...SDK, "**/policies/**", "**/audit/**", "@pulumi/policy"] }],
  ["audit/*.ts", { group: [...SDK, ...HOSTS] }],
];

/** `const [a, b] = [x, y]` and `{ ...{ a, b } }` only save lines. */
const PACKED = [
  "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
  "ObjectExpression > SpreadElement > ObjectExpression",
];

export default tseslint.config(
  { ignores: ["dist", ".cache", "python"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["index.ts", "cli.ts", "{core,policies,transform,audit}/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/switch-exhaustiveness-check": "error",
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-return-assign": ["error", "always"],
      "no-restricted-syntax": [
        "error",
        ...PACKED.map((selector) => ({ selector, message: "One step to a statement." })),
      ],
    },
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
        __dirname: "readonly",
        setInterval: "readonly",
      },
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
);
