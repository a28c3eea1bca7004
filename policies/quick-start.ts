// The Pulumi SDK spends a quarter of a small preview loading the code that packages functions for Lambda, which no
// policy needs. Imported before the SDK, this puts that off until it is called.
import Module, { createRequire } from "node:module";
import { attempt } from "../core/model/values";

attempt(() => {
  const load = createRequire(require.resolve("@pulumi/policy"));
  const path = load.resolve("@pulumi/pulumi/runtime/closure/codePaths");
  const computeCodePaths = (...args: unknown[]): unknown => {
    delete load.cache[path];
    return (load(path) as Record<string, typeof computeCodePaths>).computeCodePaths?.(...args);
  };
  load.cache[path] ??= Object.assign(new Module(path), { loaded: true, exports: { computeCodePaths } });
});
