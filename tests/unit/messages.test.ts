import assert from "node:assert/strict";
import { ecsService } from "../../core/kinds/ecs-service";
import { aliasText } from "../../core/output/alias-text";
import { ignoreSizeText } from "../../core/output/group-wording";
import { aliasOption } from "../../core/output/option-code";
import { spellingFor } from "../../core/output/spelling";

describe("a fix inside a component, in a language without the transforms option", () => {
  const urn = "urn:pulumi:dev::shop::awsx:ecs:FargateService$aws:ecs/service:Service::api";
  const resource = { urn, name: "api", type: ecsService.type };
  const on = {
    urn: "urn:pulumi:dev::shop::awsx:ecs:FargateService::next",
    name: "next",
    type: "awsx:ecs:FargateService",
  };

  for (const language of ["dotnet", "java", "yaml"]) {
    it(`says that ${language} has no safe way to follow it`, () => {
      const ignoring = ignoreSizeText({ rules: ecsService.rules, resource }, spellingFor(language));
      const renaming = aliasText({ kind: ecsService, resource }, { on, alias: { name: "api" } }, "it", language);
      for (const text of [ignoring, renaming]) assert.match(text, /^[^`]* has no safe way[^`]*$/);
    });
  }

  it("gives Java's builder the parent first, as an Output", () => {
    assert.match(
      aliasOption({ name: "a", noParent: true }, "java"),
      /builder\(\)\.parentUrn\(Output\.of\(".*"\)\)\.name/,
    );
  });
});
