// Bundles `capacity-guard keep` into the Python package, so that it needs Node and nothing from npm.
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const folder = "python/src/pulumi_capacity_guard/_node";

const { metafile } = await build({
  entryPoints: ["launch", "daemon", "watchdog"].map((name) => `transform/command/${name}.ts`),
  outdir: folder,
  bundle: true,
  platform: "node",
  target: "node20",
  // The transform reads AWS through the provider, and never loads the pack's own connection.
  external: ["@aws-sdk/*", "@smithy/*", "http-proxy-agent", "https-proxy-agent"],
  metafile: true,
});

// The command comes apart from the rest, in a syntax that lets an old Node.js say that it is too old.
await build({
  entryPoints: ["cli.ts"],
  outdir: folder,
  bundle: true,
  platform: "node",
  target: "node8",
  external: ["./audit/main"],
  plugins: [
    {
      name: "launch",
      setup: ({ onResolve }) => onResolve({ filter: /\/launch$/ }, () => ({ path: "./launch.js", external: true })),
    },
  ],
});

// A package.json above the virtual environment could otherwise make Node read these files as ES modules.
writeFileSync(`${folder}/package.json`, '{ "type": "commonjs" }\n');

const packageOf = (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? ".";
const licences = [...new Set(Object.keys(metafile.inputs).map(packageOf))].sort().map((path) => {
  const { name, version, license } = JSON.parse(readFileSync(`${path}/package.json`, "utf8"));
  const files = readdirSync(path).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${path}/${file}`, "utf8"))].join(
    "\n\n",
  );
});
writeFileSync(`${folder}/LICENSES.txt`, licences.join(`\n${"-".repeat(80)}\n`));
