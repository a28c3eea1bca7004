// An npm registry on loopback. It serves the versions in package-lock.json, from the cache that `npm ci` filled.
import cacache from "cacache";
import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { join } from "node:path";
import lock from "../../package-lock.json";
import { listen } from "./aws";

/** The `others` are more lock files, whose packages are in that cache too. */
export async function startRegistry(...others) {
  const cache = join(execFileSync("npm", ["config", "get", "cache"], { encoding: "utf8" }).trim(), "_cacache");
  const packages = [lock, ...others]
    .flatMap((it) => Object.entries(it.packages))
    .map(([path, entry]) => ({
      name: path.split("node_modules/").at(-1),
      ...entry,
    }));
  const server = createServer(async (request, response) => {
    const [name, file] = decodeURIComponent(request.url.slice(1)).split("/-/");
    const versions = packages.filter((entry) => entry.name === name);
    const fileOf = ({ version }) => `${name.split("/").at(-1)}-${version}.tgz`;
    if (!file && versions.length > 0) {
      const dist = (entry) => ({ integrity: entry.integrity, tarball: `${url}/${name}/-/${fileOf(entry)}` });
      const listed = versions.map((entry) => [entry.version, { ...entry, dist: dist(entry) }]);
      return response.end(JSON.stringify({ name, versions: Object.fromEntries(listed), "dist-tags": {} }));
    }
    const wanted = versions.find((entry) => fileOf(entry) === file);
    const tarball = wanted && (await cacache.get.byDigest(cache, wanted.integrity).catch(() => undefined));
    if (tarball) return response.end(tarball);
    response.writeHead(404).end(JSON.stringify({ error: "not in the npm cache; run `npm ci` to fill it" }));
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  return {
    env: {
      npm_config_registry: url,
      npm_config_audit: "false",
      npm_config_fund: "false",
      npm_config_update_notifier: "false",
    },
    stop: () => server.close().closeAllConnections(),
  };
}
